#include "service/api/player_tokens.h"

#include "service/api/call_log.h"
#include "service/api/convert.h"
#include "service/api/tokens.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {

Task<absl::StatusOr<SeatedPlayers>> SeatPlayers(const Call& call, const Roster& roster,
                                                const v1::CreateGameRequest& request,
                                                Settings& settings) {
  CO_RETURN_IF_ERROR(CheckCanRate(roster, settings.rated));
  SeatedPlayers players;
  for (const Mark mark : kMarks) {
    const v1::Seat& seat = mark == Mark::kX ? request.x() : request.o();
    if (seat.player_token().empty()) continue;
    CO_ASSIGN_OR_RETURN(const Identity player, co_await roster.Identify(call, seat.player_token()));
    if (players[0] == player.id) co_return OnePlayerInBothSeats("o.player_token");
    players[Index(mark)] = player.id;
    if (IsBlank(seat.name()) && !player.name.empty())
      settings.seats[Index(mark)].name = player.name;
  }
  co_return players;
}

Task<absl::Status> CheckIsNoPlayers(const Call& call, const Roster& roster,
                                    const std::string& seat_token) {
  if (seat_token.empty()) co_return absl::OkStatus();
  const absl::Status found = (co_await roster.Identify(call, seat_token)).status();
  if (found.ok())
    co_return InvalidField("seat_token", "It is a player's. Send it as player_token.");
  co_return absl::IsPermissionDenied(found) ? absl::OkStatus() : found;
}

Task<absl::StatusOr<Verifier>> WhoseGames(const Call& call, const Roster& roster,
                                          const std::string& owner_token,
                                          const std::string& player_token) {
  if (player_token.empty()) {
    CO_RETURN_IF_ERROR(CheckOwnerToken(owner_token));
    co_return Owner(owner_token).key();
  }
  if (!owner_token.empty())
    co_return InvalidField("player_token", "Give this or owner_token, and not both.");
  CO_ASSIGN_OR_RETURN(const Identity player, co_await roster.Identify(call, player_token));
  co_return Verifier::OfPlayer(player.id);
}

Task<absl::Status> SetWhoseGames(const Call& call, const Roster& roster,
                                 const v1::ListGamesRequest& request, ListQuery& query) {
  const bool has_token = !request.owner_token().empty() || !request.player_token().empty();
  if (!request.player_id().empty()) {
    if (has_token) co_return InvalidField("player_id", "Give this or a token, and not both.");
    CO_ASSIGN_OR_RETURN(const PlayerId player, ReadPlayerId(request.player_id()));
    query.owner = Verifier::OfPlayer(player);
    if (call.admin) LogAdminAct(call, "ListGames", player.ToString());
    if (!call.admin) query.within = OwnerOfVenue(RoomIdOf(""));
  } else if (call.admin && !has_token) {
    LogAdminAct(call, "ListGames");
  } else {
    CO_ASSIGN_OR_RETURN(query.owner, co_await WhoseGames(call, roster, request.owner_token(),
                                                         request.player_token()));
  }
  co_return absl::OkStatus();
}

Task<absl::StatusOr<Verifier>> WhoseGames(const Call& call, const Roster& roster,
                                          const v1::ExportGamesRequest& request) {
  if (request.tournament_id().empty()) {
    co_return co_await WhoseGames(call, roster, request.owner_token(), request.player_token());
  }
  if (!request.owner_token().empty() || !request.player_token().empty()) {
    co_return InvalidField("tournament_id", "Give this or a token, and not both.");
  }
  CO_ASSIGN_OR_RETURN(const GameId id, ReadId("tournament_id", request.tournament_id()));
  co_return OwnerOfVenue(VenueOfTournament(id));
}

absl::Status CheckCanRate(const Roster& roster, bool rated) {
  if (!rated || roster.rates()) return absl::OkStatus();
  return InvalidField("rated", "This server keeps no ratings.");
}

}  // namespace tictactoe::service
