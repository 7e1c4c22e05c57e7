#include "service/rpc/arena_allocator.h"
#include "service/rpc/convert.h"
#include "service/rpc/services.h"
#include "service/rpc/watch_streams.h"
#include "tictactoe/v1/game_service.grpc.pb.h"

namespace tictactoe::service {
namespace {

using Context = grpc::CallbackServerContext;
using Reactor = grpc::ServerUnaryReactor;
using Call = Method::Call;

// For a caller with no deadline, in case the bot's replica has died.
constexpr std::chrono::seconds kLongestWaitForBot(30);

absl::Status CheckOwnerToken(const std::string& token) {
  if (token.empty())
    return Refuse(Reason::kBadToken, "Send the owner_token that the games were made with.");
  return token.size() > 256 ? CheckChosenToken("owner_token", token) : absl::OkStatus();
}

absl::StatusOr<std::string> ChosenOrNewToken(absl::string_view field, const std::string& chosen) {
  if (chosen.empty()) return NewToken();
  RETURN_IF_ERROR(CheckChosenToken(field, chosen));
  return chosen;
}

absl::Status CheckRequestId(const v1::CreateGameRequest& request) {
  if (request.request_id().size() > 128)
    return InvalidField("request_id", "Give at most 128 bytes.");
  if (!request.request_id().empty() && request.owner_token().empty()) {
    return InvalidField("request_id",
                        "Send an owner_token with it: a repeat returns secrets, so it has to come "
                        "from the same owner.");
  }
  return absl::OkStatus();
}

class GameService final
    : public v1::GameService::WithRawCallbackMethod_WatchGame<v1::GameService::CallbackService> {
 public:
  GameService(Core& core, const ApiKeys& keys, Metrics& metrics, absl::Duration heartbeat_interval)
      : core_(core),
        create_("CreateGame", keys, metrics),
        get_("GetGame", keys, metrics),
        move_("MakeMove", keys, metrics),
        join_("JoinGame", keys, metrics),
        resign_("ResignGame", keys, metrics),
        list_("ListGames", keys, metrics),
        delete_("DeleteGame", keys, metrics),
        streams_(core, Method("WatchGame", keys, metrics), heartbeat_interval) {
    SetMessageAllocatorFor_MakeMove(&move_allocator_);
  }

  Reactor* CreateGame(Context* context, const v1::CreateGameRequest* request,
                      v1::CreateGameResponse* response) override {
    return create_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const Settings settings, ReadSettings(*request));
      RETURN_IF_ERROR(CheckRequestId(*request));
      ASSIGN_OR_RETURN(*response->mutable_owner_token(),
                       ChosenOrNewToken("owner_token", request->owner_token()));
      const Owner owner(response->owner_token());
      const Done<GamePtr> reply =
          Reply(call, *response->mutable_game(), BotWait(*context, *request));
      core_.referee.Create(
          settings, owner, request->request_id(), [=](const absl::StatusOr<GamePtr>& game) {
            if (game.ok()) {
              const auto pass = [&](Mark mark) {
                return owner.Pass((*game)->id(), (*game)->seat(mark), mark);
              };
              *(request->x().open() ? response->mutable_x_invitation()
                                    : response->mutable_x_token()) = pass(Mark::kX);
              *(request->o().open() ? response->mutable_o_invitation()
                                    : response->mutable_o_token()) = pass(Mark::kO);
            }
            reply(game);
          });
      return absl::OkStatus();
    });
  }

  Reactor* GetGame(Context* context, const v1::GetGameRequest* request,
                   v1::GetGameResponse* response) override {
    return get_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const GameId id, ReadGameId(request->game_id()));
      core_.store.Load(id, [=](const absl::StatusOr<GamePtr>& game) {
        if (!game.ok()) return call.Finish(game.status());
        WriteGame(**game, *response->mutable_game());
        for (int version = 1; request->include_events() && version <= (*game)->version();
             ++version) {
          WriteEvent(**game, version, *response->add_events());
        }
        call.Finish(absl::OkStatus());
      });
      return absl::OkStatus();
    });
  }

  Reactor* MakeMove(Context* context, const v1::MakeMoveRequest* request,
                    v1::MakeMoveResponse* response) override {
    return move_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const GameId id, ReadGameId(request->game_id()));
      if (request->move_number() < 0) return InvalidField("move_number", "It cannot be negative.");
      const service::MakeMove command = {VerifierOf(id, request->seat_token()),
                                         request->move().board(), request->move().cell(),
                                         request->move_number()};
      core_.referee.Run(id, command,
                        Reply(call, *response->mutable_game(), BotWait(*context, *request)));
      return absl::OkStatus();
    });
  }

  grpc::ServerWriteReactor<grpc::ByteBuffer>* WatchGame(Context* context,
                                                        const grpc::ByteBuffer* request) override {
    return streams_.Open(*context, *request);
  }

  Reactor* JoinGame(Context* context, const v1::JoinGameRequest* request,
                    v1::JoinGameResponse* response) override {
    return join_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const GameId id, ReadGameId(request->game_id()));
      ASSIGN_OR_RETURN(const std::string name, CheckName("name", request->name()));
      ASSIGN_OR_RETURN(const std::string token,
                       ChosenOrNewToken("seat_token", request->seat_token()));
      response->set_seat_token(token);
      const Join command = {
          VerifierOf(id, request->invitation()), {name, VerifierOf(id, token)}, Owner(token).key()};
      const Done<GamePtr> reply =
          Reply(call, *response->mutable_game(), BotWait(*context, *request));
      core_.referee.Run(id, command, [=](const absl::StatusOr<GamePtr>& game) {
        if (const auto mark =
                game.ok() ? SeatOfInvitation(**game, command.invitation) : std::nullopt) {
          response->set_mark(ToProto(*mark));
        }
        reply(game);
      });
      return absl::OkStatus();
    });
  }

  Reactor* ResignGame(Context* context, const v1::ResignGameRequest* request,
                      v1::ResignGameResponse* response) override {
    return resign_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const GameId id, ReadGameId(request->game_id()));
      core_.referee.Run(id, Resign{VerifierOf(id, request->seat_token())},
                        Reply(call, *response->mutable_game(), {}));
      return absl::OkStatus();
    });
  }

  Reactor* ListGames(Context* context, const v1::ListGamesRequest* request,
                     v1::ListGamesResponse* response) override {
    return list_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(ListQuery query, ReadListQuery(*request));
      RETURN_IF_ERROR(CheckOwnerToken(request->owner_token()));
      query.owner = Owner(request->owner_token()).key();
      core_.store.Query<Page>([query](Database& database) { return ListPage(database, query); },
                              [=](const absl::StatusOr<Page>& page) {
                                if (!page.ok()) return call.Finish(page.status());
                                for (const GamePtr& game : page->games)
                                  WriteGame(*game, *response->add_games());
                                if (const auto& next = page->next)
                                  response->set_next_page_token(WritePageToken(*next));
                                call.Finish(absl::OkStatus());
                              });
      return absl::OkStatus();
    });
  }

  Reactor* DeleteGame(Context* context, const v1::DeleteGameRequest* request,
                      v1::DeleteGameResponse* /*response*/) override {
    return delete_.Serve(context, [&](const Call& call) -> absl::Status {
      ASSIGN_OR_RETURN(const GameId id, ReadGameId(request->game_id()));
      core_.referee.Delete(id, Owner(request->owner_token()).key(),
                           [call](const absl::Status& status) { call.Finish(status); });
      return absl::OkStatus();
    });
  }

 private:
  template <typename Request>
  static std::optional<SteadyTime> BotWait(const Context& context, const Request& request) {
    return request.wait_for_bot() ? std::optional(AnswerBy(context, kLongestWaitForBot))
                                  : std::nullopt;
  }

  // Finishes the call with a command's result, after the bot's reply if there is time to wait for
  // one.
  Done<GamePtr> Reply(const Call& call, v1::Game& out, std::optional<SteadyTime> bot_wait) {
    return [this, call, &out, bot_wait](const absl::StatusOr<GamePtr>& result) {
      const auto finish = [call, &out](const GamePtr& game) {
        WriteGame(*game, out);
        call.Finish(absl::OkStatus());
      };
      if (!result.ok()) return call.Finish(result.status());
      bot_wait ? core_.referee.AwaitBot(*result, *bot_wait, finish) : finish(*result);
    };
  }

  Core& core_;
  const Method create_, get_, move_, join_, resign_, list_, delete_;
  WatchStreams streams_;
  ArenaAllocator<v1::MakeMoveRequest, v1::MakeMoveResponse> move_allocator_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewGameService(Core& core, const ApiKeys& keys, Metrics& metrics,
                                              absl::Duration heartbeat_interval) {
  return std::make_unique<GameService>(core, keys, metrics, heartbeat_interval);
}

}  // namespace tictactoe::service
