#include "service/api/api.h"

#include <algorithm>
#include <cstdlib>

#include "service/api/convert.h"
#include "service/api/rpcs.h"
#include "service/api/tokens.h"
#include "service/ops/log.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {

Task<absl::Status> Api::Serve(const Method& method, Call& call, Exchange& exchange) {
  const SteadyTime start = clock_.SteadyNow();
  absl::Status status = keys_.Check(exchange.authorization());
  if (status.ok()) {
    if (!keys_.empty()) call.caller = Call::kKeyHolder;
    status = co_await method.handler.run(call, exchange);
  }
  Account(method, call, status, start);
  co_return status;
}

Api::Done Api::MakeMove(const Call& call, const v1::MakeMoveRequest& request,
                        v1::MakeMoveResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  if (request.move_number() < 0) co_return InvalidField("move_number", "It cannot be negative.");
  const Command command = service::MakeMove{.mover = VerifierOf(id, request.seat_token()),
                                            .board = request.move().board(),
                                            .cell = request.move().cell(),
                                            .move_number = request.move_number()};
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await referee_.Run(call, id, command));
  if (request.wait_for_bot()) game = co_await AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  co_return absl::OkStatus();
}

Api::Done Api::WatchGame(const Call& call, const v1::WatchGameRequest& request, Exchange& stream) {
  if (request.from_version() < 0) co_return InvalidField("from_version", "It cannot be negative.");
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  Hub::Cursor cursor(hub_);
  CO_RETURN_IF_ERROR(cursor.Open(id));
  CO_RETURN_IF_ERROR(co_await StartWatch(call, id, request.from_version(), cursor));

  while (!cursor.AtEnd()) {
    const SteadyTime heartbeat_time = clock_.After(heartbeat_interval_);
    CO_ASSIGN_OR_RETURN(const Hub::Cursor::Version next,
                        co_await cursor.Next(call, heartbeat_time));
    const Bytes message = next.newest ? events_.Encode(*next.newest, next.number, stream.encoder())
                                      : EncodeHeartbeat(next.number, stream.encoder());
    CO_RETURN_IF_ERROR(co_await stream.Send(message));
  }
  co_return absl::OkStatus();
}

Api::Done Api::StartWatch(const Call& call, const GameId& id, int from_version,
                          Hub::Cursor& cursor) {
  const absl::StatusOr<GamePtr> game = co_await store_.reads.Load(call, id);
  if (game.ok()) co_return cursor.Start(*game, from_version);
  const bool resumes = from_version > 1;
  if (!resumes || !absl::IsNotFound(game.status())) co_return game.status();

  // The game went while this watcher was away, perhaps with versions that it has not seen.
  CO_ASSIGN_OR_RETURN(const GamePtr last, co_await store_.reads.LoadRemoved(call, id));
  if (from_version > last->version()) co_return game.status();
  hub_.Publish(last);
  hub_.End(id, game.status());
  co_return cursor.Start(last, from_version);
}

Api::Done Api::CreateGame(const Call& call, const v1::CreateGameRequest& request,
                          v1::CreateGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const Settings settings, ReadSettings(request));
  CO_RETURN_IF_ERROR(CheckRequestId(request));
  CO_ASSIGN_OR_RETURN(const std::string token,
                      ChosenOrNewToken("owner_token", request.owner_token()));
  const Owner owner(token);
  CO_ASSIGN_OR_RETURN(GamePtr game,
                      co_await referee_.Create(call, settings, owner, request.request_id()));
  if (request.wait_for_bot()) game = co_await AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  WriteSeatSecrets(*game, owner, response);
  response.set_owner_token(token);
  co_return absl::OkStatus();
}

Api::Done Api::GetGame(const Call& call, const v1::GetGameRequest& request,
                       v1::GetGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await store_.reads.Load(call, id));
  WriteGame(*game, *response.mutable_game());
  if (request.include_events()) {
    for (int version = 1; version <= game->version(); ++version) {
      WriteEvent(*game, version, *response.add_events());
    }
  }
  co_return absl::OkStatus();
}

Api::Done Api::JoinGame(const Call& call, const v1::JoinGameRequest& request,
                        v1::JoinGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const std::string name, CheckName("name", request.name()));
  CO_ASSIGN_OR_RETURN(const std::string token,
                      ChosenOrNewToken("seat_token", request.seat_token()));
  const Verifier invitation = VerifierOf(id, request.invitation());
  const Command command = Join{invitation, {name, VerifierOf(id, token)}, Owner(token).key()};
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await referee_.Run(call, id, command));
  if (request.wait_for_bot()) game = co_await AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  if (const std::optional<Mark> mark = SeatOfInvitation(*game, invitation)) {
    response.set_mark(ToProto(*mark));
  }
  response.set_seat_token(token);
  co_return absl::OkStatus();
}

Api::Done Api::ResignGame(const Call& call, const v1::ResignGameRequest& request,
                          v1::ResignGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  const Command command = Resign{VerifierOf(id, request.seat_token())};
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await referee_.Run(call, id, command));
  WriteGame(*game, *response.mutable_game());
  co_return absl::OkStatus();
}

Api::Done Api::ListGames(const Call& call, const v1::ListGamesRequest& request,
                         v1::ListGamesResponse& response) {
  CO_ASSIGN_OR_RETURN(ListQuery query, ReadListQuery(request));
  CO_RETURN_IF_ERROR(CheckOwnerToken(request.owner_token()));
  query.owner = Owner(request.owner_token()).key();
  CO_ASSIGN_OR_RETURN(const Page page, co_await store_.reads.List(call, query));
  WritePage(page, response);
  co_return absl::OkStatus();
}

Api::Done Api::DeleteGame(const Call& call, const v1::DeleteGameRequest& request,
                          v1::DeleteGameResponse& /*response*/) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  const Verifier owner = Owner(request.owner_token()).key();
  co_return co_await referee_.Delete(call, id, owner);
}

Api::Done Api::AnalyzePosition(const Call& call, const v1::AnalyzePositionRequest& request,
                               v1::AnalyzePositionResponse& response) {
  constexpr absl::Duration kDefaultBudget = absl::Milliseconds(100);
  constexpr absl::Duration kLongestBudget = absl::Seconds(5);
  CO_ASSIGN_OR_RETURN(const Rules rules, ReadRules(request.variant(), request.tiebreak()));
  CO_ASSIGN_OR_RETURN(absl::Duration budget, ReadDuration("time_budget", request.time_budget()));
  budget = budget == absl::ZeroDuration() ? kDefaultBudget : std::min(budget, kLongestBudget);
  const Record record = ReadRecord(request.record(), rules);
  if (!record.error.empty()) co_return InvalidField("record", record.error);
  if (record.position.over()) {
    co_return Refuse(Reason::kGameOver, "This record ends the game, so there is no move to find.");
  }
  CO_ASSIGN_OR_RETURN(const Analysis analysis,
                      co_await pool_.Analyze(call, record.position, budget));
  WriteAnalysis(analysis, response);
  co_return absl::OkStatus();
}

Task<GamePtr> Api::AwaitBot(const Call& call, GamePtr game) {
  // For a caller with no deadline, in case the bot's replica has died.
  constexpr absl::Duration kLongestWait = absl::Seconds(30);
  const SteadyTime limit = std::min(call.AnswerBy(clock_), clock_.After(kLongestWait));
  return referee_.AwaitBot(call, std::move(game), limit);
}

void Api::Account(const Method& method, const Call& call, const absl::Status& status,
                  SteadyTime start) const {
  method.record(status.code(), clock_.SteadyNow() - start);
  if (!IsLogged(Level::kDebug)) return;
  Log(Level::kDebug, "call ended",
      {{"method", std::string(method.descriptor->name())},
       {"code", absl::StatusCodeToString(status.code())},
       {"detail", std::string(status.message())},
       {"caller", std::string(call.caller)},
       {"peer", call.peer}});
}

std::vector<Handler> Api::Handlers() {
  return {
      HandlerFor(this, &Api::CreateGame),      HandlerFor(this, &Api::GetGame),
      HandlerFor(this, &Api::MakeMove),        HandlerFor(this, &Api::WatchGame),
      HandlerFor(this, &Api::JoinGame),        HandlerFor(this, &Api::ResignGame),
      HandlerFor(this, &Api::ListGames),       HandlerFor(this, &Api::DeleteGame),
      HandlerFor(this, &Api::AnalyzePosition),
  };
}

Api::Api(const Parts& parts, ApiOptions options)
    : clock_(parts.clock),
      store_(parts.store),
      hub_(parts.hub),
      referee_(parts.referee),
      pool_(parts.pool),
      heartbeat_interval_(options.heartbeat_interval) {
  keys_.Replace(std::move(options.keys));
  const std::vector<Handler> handlers = Handlers();
  for (const google::protobuf::MethodDescriptor* rpc : AllRpcs()) {
    const auto handler = std::ranges::find(handlers, rpc->input_type(), &Handler::request_type);
    if (handler == handlers.end()) {
      Log(Level::kError, "an RPC has no handler", {{"method", std::string(rpc->full_name())}});
      std::abort();
    }
    methods_.push_back({rpc, *handler, parts.metrics.ForMethod(std::string(rpc->name()))});
  }
}

}  // namespace tictactoe::service
