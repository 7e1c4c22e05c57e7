#include "service/api/game_rpcs.h"

#include "service/api/call_log.h"
#include "service/api/convert.h"
#include "service/api/export_stream.h"
#include "service/api/player_tokens.h"
#include "service/api/tokens.h"

namespace tictactoe::service {

std::vector<Handler> GameRpcs::Handlers() {
  Handler watch =
      HandlerFor(this, &GameRpcs::WatchGame, {"GET", "/v1/games/{id}/events"}, Use::kWatch);
  watch.on_no_place = HandlerFor(this, &GameRpcs::ExcuseSeat, {}).run;
  return {
      HandlerFor(this, &GameRpcs::CreateGame, {"POST", "/v1/games"}),
      HandlerFor(this, &GameRpcs::GetGame, {"GET", "/v1/games/{id}"}),
      HandlerFor(this, &GameRpcs::MakeMove, {"POST", "/v1/games/{id}/moves"}),
      watch,
      HandlerFor(this, &GameRpcs::JoinGame, {"POST", "/v1/games/{id}/join"}),
      HandlerFor(this, &GameRpcs::ResignGame, {"POST", "/v1/games/{id}/resign"}),
      HandlerFor(this, &GameRpcs::ListGames, {"POST", "/v1/games:list"}),
      HandlerFor(this, &GameRpcs::DeleteGame, {"POST", "/v1/games/{id}/delete"}),
      HandlerFor(this, &GameRpcs::MakeOffer, {"POST", "/v1/games/{id}/offers"}),
      HandlerFor(this, &GameRpcs::AnswerOffer, {"POST", "/v1/games/{id}/answer"}),
      HandlerFor(this, &GameRpcs::AbortGame, {"POST", "/v1/games/{id}/abort"}),
      HandlerFor(this, &GameRpcs::CreateRematch, {"POST", "/v1/games/{id}/rematch"}),
      HandlerFor(this, &GameRpcs::EndGame, {"POST", "/v1/games/{id}/end"}),
      HandlerFor(this, &GameRpcs::GetSecrets, {"POST", "/v1/games/{id}/secrets"}),
      HandlerFor(this, &GameRpcs::GetSeat, {"POST", "/v1/games/{id}/seat"}),
      HandlerFor(this, &GameRpcs::WatchFeed, {"POST", "/v1/feed"}, Use::kWatch),
      HandlerFor(this, &GameRpcs::ClaimWin, {"POST", "/v1/games/{id}/claim"}),
      HandlerFor(this, &GameRpcs::ExportGames, {"POST", "/v1/games:export"}, Use::kWatch),
  };
}

GameRpcs::Done GameRpcs::CreateGame(const Call& call, const v1::CreateGameRequest& request,
                                    v1::CreateGameResponse& response) {
  CO_ASSIGN_OR_RETURN(Settings settings, ReadSettings(request));
  CO_RETURN_IF_ERROR(CheckRequestId(request));
  CO_ASSIGN_OR_RETURN(const std::string token,
                      ChosenOrNewToken("owner_token", request.owner_token()));
  const Owner owner(token);
  CO_ASSIGN_OR_RETURN(const SeatedPlayers players,
                      co_await SeatPlayers(call, parts_.roster, request, settings));
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await parts_.maker.Create(call, settings, owner,
                                                                 request.request_id(), players));
  if (request.wait_for_bot()) game = co_await parts_.watches.AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  WriteSeatSecrets(*game, owner, response);
  response.set_owner_token(token);
  if (!options_.public_url.empty())
    response.set_web_url(options_.public_url + "/?game=" + response.game().id());
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::GetGame(const Call& call, const v1::GetGameRequest& request,
                                 v1::GetGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
  WriteGame(*game, *response.mutable_game());
  WriteTime(parts_.clock.Now(), *response.mutable_server_time());
  if (request.include_events()) {
    for (int version = 1; version <= game->version(); ++version) {
      WriteEvent(*game, version, *response.add_events());
    }
  }
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::MakeMove(const Call& call, const v1::MakeMoveRequest& request,
                                  v1::MakeMoveResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  if (request.move_number() < 0) co_return InvalidField("move_number", "It cannot be negative.");
  const Command command = service::MakeMove{.board = request.move().board(),
                                            .cell = request.move().cell(),
                                            .move_number = request.move_number()};
  CO_ASSIGN_OR_RETURN(GamePtr game,
                      co_await parts_.referee.Run(call, id, command, request.seat_token()));
  if (request.wait_for_bot()) game = co_await parts_.watches.AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  co_return absl::OkStatus();
}

// Every idle watcher holds this function's frame, so it keeps few variables.
GameRpcs::Done GameRpcs::WatchGame(const Call& call, const v1::WatchGameRequest& request,
                                   Exchange& stream) {
  Hub::Cursor cursor(parts_.hub);
  std::unique_ptr<Attendance> attendance;
  absl::Status status = co_await StartWatch(call, request, cursor, attendance);
  if (status.ok() && !cursor.AtEnd()) status = co_await stream.Begin();
  SteadyTime heartbeat_time = parts_.clock.After(options_.heartbeat_interval);
  while (status.ok() && !cursor.AtEnd()) {
    if (attendance) status = co_await attendance->Tend(stream);
    if (!status.ok()) break;
    const auto next = co_await Hub::Cursor::Next(cursor, call, heartbeat_time);
    status = next.status();
    if (!status.ok()) break;
    if (!next->newest && parts_.clock.SteadyNow() < heartbeat_time) continue;
    status = co_await stream.Send(Encode(*next, stream.encoder()));
    heartbeat_time = parts_.clock.After(options_.heartbeat_interval);
  }
  if (attendance) attendance->End(status, stream.place->evicted());
  co_return status;
}

GameRpcs::Done GameRpcs::StartWatch(const Call& call, const v1::WatchGameRequest& request,
                                    Hub::Cursor& cursor, std::unique_ptr<Attendance>& attendance) {
  if (request.from_version() < 0) co_return InvalidField("from_version", "It cannot be negative.");
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_RETURN_IF_ERROR(co_await parts_.watches.Start(call, id, request.from_version(),
                                                   request.wait_for_game(), cursor));
  if (request.seat_token().empty() && !request.presence()) co_return absl::OkStatus();
  const Attendance::Parts parts = {parts_.clock, parts_.roster, parts_.presence, parts_.notices};
  attendance = std::make_unique<Attendance>(parts, call, request, cursor);
  co_return co_await attendance->Start(id);
}

GameRpcs::Done GameRpcs::ExcuseSeat(const Call& call, const v1::WatchGameRequest& request,
                                    Exchange& /*stream*/) {
  if (request.seat_token().empty()) co_return absl::OkStatus();
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
  CO_ASSIGN_OR_RETURN(const Verifier token,
                      co_await parts_.roster.Recognize(call, *game, request.seat_token()));
  const std::optional<Mark> mark = SeatOfToken(*game, token);
  if (mark && game->settings().allow.claim) {
    PresenceKeeper::Stay(parts_.presence, Place{PresenceTopic(id), Index(*mark)}).Excuse();
  }
  co_return absl::OkStatus();
}

Bytes GameRpcs::Encode(const Hub::Cursor::Version& version, Encoder encoder) {
  if (!version.newest) return EncodeHeartbeat(version.number, parts_.clock.Now(), encoder);
  if (version.is_private) return EncodeVersion(*version.newest, version.number, encoder);
  return events_.Encode(*version.newest, version.number, encoder);
}

GameRpcs::Done GameRpcs::JoinGame(const Call& call, const v1::JoinGameRequest& request,
                                  v1::JoinGameResponse& response) {
  if (!request.player_token().empty()) co_return co_await JoinAsPlayer(call, request, response);
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const std::string name, CheckName("name", request.name()));
  CO_ASSIGN_OR_RETURN(const std::string token,
                      ChosenOrNewToken("seat_token", request.seat_token()));
  CO_RETURN_IF_ERROR(co_await CheckIsNoPlayers(call, parts_.roster, request.seat_token()));
  const Verifier invitation = VerifierOf(id, request.invitation());
  const Command command = Join{invitation, {name, VerifierOf(id, token)}, Owner(token).key()};
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await parts_.referee.Run(call, id, command));
  if (request.wait_for_bot()) game = co_await parts_.watches.AwaitBot(call, game);
  WriteGame(*game, *response.mutable_game());
  if (const std::optional<Mark> mark = SeatOfInvitation(*game, invitation)) {
    response.set_mark(ToProto(*mark));
  }
  response.set_seat_token(token);
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::JoinAsPlayer(const Call& call, const v1::JoinGameRequest& request,
                                      v1::JoinGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const std::string name, CheckName("name", request.name()));
  if (!request.seat_token().empty()) {
    co_return InvalidField("seat_token", "Give this or player_token, and not both.");
  }
  CO_ASSIGN_OR_RETURN(const Identity player,
                      co_await parts_.roster.Identify(call, request.player_token()));
  const Guest guest = {name.empty() ? player.name : name, Verifier::OfPlayer(player.id)};
  Command command = JoinRematch{guest.token};
  if (!request.invitation().empty())
    command = Join{VerifierOf(id, request.invitation()), guest, guest.token};
  CO_ASSIGN_OR_RETURN(GamePtr game, co_await parts_.referee.Run(call, id, command));
  if (request.wait_for_bot()) game = co_await parts_.watches.AwaitBot(call, game);
  co_return co_await WriteSeat(call, *game, request.player_token(), response);
}

template <typename Response>
GameRpcs::Done GameRpcs::WriteSeat(const Call& call, const Game& game, const std::string& token,
                                   Response& response) {
  CO_ASSIGN_OR_RETURN(const Verifier seated, co_await parts_.roster.Recognize(call, game, token));
  const std::optional<Mark> mark = SeatOfToken(game, seated);
  if (!mark) co_return NotASeatToken();
  WriteGame(game, *response.mutable_game());
  response.set_mark(ToProto(*mark));
  co_return absl::OkStatus();
}

template <typename Request, typename Response>
GameRpcs::Done GameRpcs::ActForSeat(const Call& call, const Request& request, Command command,
                                    Response& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game,
                      co_await parts_.referee.Run(call, id, command, request.seat_token()));
  WriteGame(*game, *response.mutable_game());
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::ResignGame(const Call& call, const v1::ResignGameRequest& request,
                                    v1::ResignGameResponse& response) {
  return ActForSeat(call, request, Resign(), response);
}

GameRpcs::Done GameRpcs::MakeOffer(const Call& call, const v1::MakeOfferRequest& request,
                                   v1::MakeOfferResponse& response) {
  CO_ASSIGN_OR_RETURN(const OfferKind kind, ReadOfferKind(request.kind()));
  if (request.move_number() < 0) co_return InvalidField("move_number", "It cannot be negative.");
  const Command offer = service::MakeOffer{.kind = kind, .move_number = request.move_number()};
  co_return co_await ActForSeat(call, request, offer, response);
}

GameRpcs::Done GameRpcs::AnswerOffer(const Call& call, const v1::AnswerOfferRequest& request,
                                     v1::AnswerOfferResponse& response) {
  const service::AnswerOffer answer = {.offer_version = request.offer_version(),
                                       .accept = request.accept()};
  return ActForSeat(call, request, answer, response);
}

GameRpcs::Done GameRpcs::AbortGame(const Call& call, const v1::AbortGameRequest& request,
                                   v1::AbortGameResponse& response) {
  return ActForSeat(call, request, Abort(), response);
}

GameRpcs::Done GameRpcs::ClaimWin(const Call& call, const v1::ClaimWinRequest& request,
                                  v1::ClaimWinResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
  Claim claim;
  CO_ASSIGN_OR_RETURN(claim.absences, co_await parts_.presence.AbsencesForAClaim(call, *game));
  co_return co_await ActForSeat(call, request, claim, response);
}

GameRpcs::Done GameRpcs::EndGame(const Call& call, const v1::EndGameRequest& request,
                                 v1::EndGameResponse& response) {
  CO_ASSIGN_OR_RETURN(const Result result, ReadResult(request.result()));
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  if (call.admin) LogAdminAct(call, "EndGame", id.ToString());
  const Command command = Adjudicate{Owner(request.owner_token()).key(), result, call.admin};
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.referee.Run(call, id, command));
  WriteGame(*game, *response.mutable_game());
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::CreateRematch(const Call& call, const v1::CreateRematchRequest& request,
                                       v1::CreateRematchResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game,
                      co_await parts_.maker.Rematch(call, id, request.seat_token()));
  co_return co_await WriteSeat(call, *game, request.seat_token(), response);
}

GameRpcs::Done GameRpcs::GetSecrets(const Call& call, const v1::GetSecretsRequest& request,
                                    v1::GetSecretsResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
  const Owner owner(request.owner_token());
  if (owner.key() != game->setup().owner) co_return NotTheOwner();
  WriteSeatSecrets(*game, owner, response);
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::GetSeat(const Call& call, const v1::GetSeatRequest& request,
                                 v1::GetSeatResponse& response) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, id));
  co_return co_await WriteSeat(call, *game, request.seat_token(), response);
}

GameRpcs::Done GameRpcs::WatchFeed(const Call& call, const v1::WatchFeedRequest& request,
                                   Exchange& stream) {
  const FeedStream::Parts parts = {.clock = parts_.clock,
                                   .store = parts_.store,
                                   .hub = parts_.hub,
                                   .unsent_bytes = parts_.unsent_bytes,
                                   .heartbeat_interval = options_.heartbeat_interval,
                                   .feed_retention = options_.feed_retention};
  FeedStream feed(parts, call, stream);
  co_return co_await feed.Run(request);
}

GameRpcs::Done GameRpcs::ListGames(const Call& call, const v1::ListGamesRequest& request,
                                   v1::ListGamesResponse& response) {
  CO_ASSIGN_OR_RETURN(ListQuery query, ReadListQuery(request));
  CO_RETURN_IF_ERROR(co_await SetWhoseGames(call, parts_.roster, request, query));
  CO_ASSIGN_OR_RETURN(const Page page, co_await parts_.store.reads.List(call, query));
  WritePage(page, response);
  co_return absl::OkStatus();
}

GameRpcs::Done GameRpcs::ExportGames(const Call& call, const v1::ExportGamesRequest& request,
                                     Exchange& stream) {
  ExportStream games(
      {parts_.store.reads, parts_.roster, parts_.notices.loop(), parts_.unsent_bytes}, call,
      stream);
  co_return co_await games.Run(request);
}

GameRpcs::Done GameRpcs::DeleteGame(const Call& call, const v1::DeleteGameRequest& request,
                                    v1::DeleteGameResponse& /*response*/) {
  CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
  const Verifier owner = Owner(request.owner_token()).key();
  if (call.admin) LogAdminAct(call, "DeleteGame", id.ToString());
  co_return co_await parts_.remover.Delete(call, id, owner);
}

}  // namespace tictactoe::service
