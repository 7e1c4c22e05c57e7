// The rest of GameService, each call from its request to the referee or the store, and back.
#include "service/api/api.h"
#include "service/api/convert.h"
#include "service/api/feed_stream.h"
#include "service/api/tokens.h"

namespace tictactoe::service {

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
  if (!public_url_.empty()) response.set_web_url(public_url_ + "/?game=" + response.game().id());
  co_return absl::OkStatus();
}

Api::Done Api::GetGame(const Call& call, const v1::GetGameRequest& request,
                       v1::GetGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await store_.reads.Load(call, id));
  WriteGame(*game, *response.mutable_game());
  WriteTime(clock_.Now(), *response.mutable_server_time());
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

Api::Done Api::Play(const Call& call, const std::string& game_id,
                    Referee::CommandMaker make_command, v1::Game& out) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(game_id));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await referee_.Run(call, id, make_command));
  WriteGame(*game, out);
  co_return absl::OkStatus();
}

Api::Done Api::ResignGame(const Call& call, const v1::ResignGameRequest& request,
                          v1::ResignGameResponse& response) {
  const auto command = [&](const Game& game) -> Command {
    return Resign{VerifierOf(game, request.seat_token())};
  };
  co_return co_await Play(call, request.game_id(), command, *response.mutable_game());
}

Api::Done Api::MakeOffer(const Call& call, const v1::MakeOfferRequest& request,
                         v1::MakeOfferResponse& response) {
  CO_ASSIGN_OR_RETURN(const OfferKind kind, ReadOfferKind(request.kind()));
  if (request.move_number() < 0) co_return InvalidField("move_number", "It cannot be negative.");
  const auto command = [&](const Game& game) -> Command {
    return service::MakeOffer{VerifierOf(game, request.seat_token()), kind, request.move_number()};
  };
  co_return co_await Play(call, request.game_id(), command, *response.mutable_game());
}

Api::Done Api::AnswerOffer(const Call& call, const v1::AnswerOfferRequest& request,
                           v1::AnswerOfferResponse& response) {
  const auto command = [&](const Game& game) -> Command {
    return service::AnswerOffer{VerifierOf(game, request.seat_token()), request.offer_version(),
                                request.accept()};
  };
  co_return co_await Play(call, request.game_id(), command, *response.mutable_game());
}

Api::Done Api::AbortGame(const Call& call, const v1::AbortGameRequest& request,
                         v1::AbortGameResponse& response) {
  const auto command = [&](const Game& game) -> Command {
    return Abort{VerifierOf(game, request.seat_token())};
  };
  co_return co_await Play(call, request.game_id(), command, *response.mutable_game());
}

Api::Done Api::EndGame(const Call& call, const v1::EndGameRequest& request,
                       v1::EndGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const Result result, ReadResult(request.result()));
  const auto command = [&](const Game&) -> Command {
    return Adjudicate{Owner(request.owner_token()).key(), result};
  };
  co_return co_await Play(call, request.game_id(), command, *response.mutable_game());
}

Api::Done Api::CreateRematch(const Call& call, const v1::CreateRematchRequest& request,
                             v1::CreateRematchResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game,
                      co_await referee_.Rematch(call, id, request.seat_token()));
  WriteGame(*game, *response.mutable_game());
  if (const std::optional<Mark> mark =
          SeatOfToken(*game, VerifierOf(*game, request.seat_token()))) {
    response.set_mark(ToProto(*mark));
  }
  co_return absl::OkStatus();
}

Api::Done Api::GetSecrets(const Call& call, const v1::GetSecretsRequest& request,
                          v1::GetSecretsResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await store_.reads.Load(call, id));
  const Owner owner(request.owner_token());
  if (owner.key() != game->setup().owner) co_return NotTheOwner();
  WriteSeatSecrets(*game, owner, response);
  co_return absl::OkStatus();
}

Api::Done Api::WatchFeed(const Call& call, const v1::WatchFeedRequest& request, Exchange& stream) {
  const FeedStream::Parts parts = {clock_, store_.reads, hub_, heartbeat_interval_, poll_interval_};
  FeedStream feed(parts, call, stream);
  co_return co_await feed.Run(request);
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

}  // namespace tictactoe::service
