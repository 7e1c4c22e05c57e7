#include "clients/cli/secrets/seats.h"

#include "clients/cli/secrets/keychain.h"
#include "clients/cli/session/messages.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {
namespace {

using keychain::ServerName;

// Leads from a game to the saved call that made it. A request id is no secret.
constexpr const char* kRequestLabel = "request_id";

std::string SeatName(const std::string& id, v1::Mark mark) {
  return id + (mark == v1::MARK_X ? ".x" : ".o");
}

std::string PendingPrefix(const std::string& server) {
  return "pending." + ServerName(server) + ".";
}

Seats Saved(const v1::Game& game) {
  Seats seats = {game, {}, keychain::Get(game.id() + ".code"), keychain::Get(game.id() + ".url")};
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    if (std::string token = keychain::Get(SeatName(game.id(), mark)); !token.empty()) {
      seats.tokens[mark] = token;
    }
  }
  seats.one_keyboard = seats.tokens.size() == 2 && seats.join_code.empty();
  return seats;
}

// The server is noted too, so that a listing does not tell one server the ids of another's games.
absl::Status KeepJoinedSeat(const std::string& server, const std::string& id, v1::Mark mark,
                            const std::string& token) {
  absl::Status status = keychain::Keep(SeatName(id, mark), token).status();
  status.Update(keychain::Keep(id + ".server", ServerName(server)).status());
  return status;
}

// Makes the saved call, or repeats it, and saves the secrets that it returns.
absl::StatusOr<Seats> Complete(client::Client& client, const std::string& pending) {
  v1::CreateGameRequest request;
  if (!request.ParseFromString(keychain::Get(pending)) || request.request_id().empty()) {
    return absl::DataLossError("The saved request " + pending + " is damaged.");
  }
  const absl::StatusOr<v1::CreateGameResponse> created = client.CreateGame(request);
  if (!created.ok()) {
    const absl::Status& why = created.status();
    if (absl::IsInvalidArgument(why) || absl::IsResourceExhausted(why) ||
        absl::IsUnauthenticated(why) || absl::IsPermissionDenied(why)) {
      keychain::Forget(pending);
    }
    return created.status();
  }
  const std::string& id = created->game().id();
  const std::string invitation = created->x_invitation() + created->o_invitation();
  const std::string code = invitation.empty() ? "" : id + "." + invitation;
  const std::string url = invitation.empty() ? "" : created->web_url();
  for (const auto& [name, secret] : {std::pair(SeatName(id, v1::MARK_X), created->x_token()),
                                     std::pair(SeatName(id, v1::MARK_O), created->o_token()),
                                     std::pair(id + ".code", code), std::pair(id + ".url", url)}) {
    if (secret.empty()) continue;
    if (const auto kept = keychain::Keep(name, secret); !kept.ok()) return kept.status();
  }
  keychain::Forget(pending);
  Seats seats = Saved(created->game());
  if (!request.x().player_token().empty()) seats.tokens[v1::MARK_X] = request.x().player_token();
  if (!request.o().player_token().empty()) seats.tokens[v1::MARK_O] = request.o().player_token();
  return seats;
}

// Null if both seats are at this keyboard.
v1::Seat* OnlySeatHere(v1::CreateGameRequest& request) {
  const auto is_elsewhere = [](const v1::Seat& seat) {
    return seat.open() || seat.bot_level() > 0;
  };
  if (is_elsewhere(request.o())) return request.mutable_x();
  return is_elsewhere(request.x()) ? request.mutable_o() : nullptr;
}

absl::StatusOr<Seats> JoinAsPlayer(client::Client& client, v1::JoinGameRequest request,
                                   const Player& player) {
  request.set_player_token(player.token);
  ASSIGN_OR_RETURN(const v1::JoinGameResponse joined, client.JoinGame(request));
  return Seats{joined.game(), {{joined.mark(), player.token}}};
}

}  // namespace

absl::StatusOr<std::string> OwnerToken(const std::string& server) {
  return keychain::Keep("owner." + ServerName(server), client::NewSecret());
}

void SeatBot(int level, v1::Seat& seat) {
  seat.set_bot_level(level);
  if (seat.name().empty()) seat.set_name("Bot level " + std::to_string(level));
}

absl::StatusOr<Seats> CreateSeats(client::Client& client, const std::string& server,
                                  v1::CreateGameRequest request, SeatKind kind) {
  ASSIGN_OR_RETURN(*request.mutable_owner_token(), OwnerToken(server));
  if (v1::Seat* own = OnlySeatHere(request); own != nullptr && kind == SeatKind::kPlayers) {
    ASSIGN_OR_RETURN(const Player player, FindOrMakePlayer(client, server, own->name()));
    own->set_player_token(player.token);
    if (!request.feed()) {
      ASSIGN_OR_RETURN(*request.mutable_owner_token(), PlayersOwnerToken(server));
    }
  }
  request.set_request_id(client::NewSecret());
  (*request.mutable_labels())[kRequestLabel] = request.request_id();
  const std::string pending = PendingPrefix(server) + request.request_id();
  if (const auto kept = keychain::Keep(pending, request.SerializeAsString()); !kept.ok()) {
    return kept.status();
  }
  return Complete(client, pending);
}

absl::StatusOr<Seats> JoinSeat(client::Client& client, const std::string& server,
                               const Invitation& invitation, const std::string& name,
                               SeatKind kind) {
  const std::string secret_name = invitation.game_id + "." + invitation.secret;
  v1::JoinGameRequest request;
  request.set_game_id(invitation.game_id);
  request.set_invitation(invitation.secret);
  request.set_name(name);
  if (kind == SeatKind::kPlayers && keychain::Get(secret_name).empty()) {
    ASSIGN_OR_RETURN(const Player player, FindOrMakePlayer(client, server, name));
    absl::StatusOr<Seats> seats = JoinAsPlayer(client, request, player);
    if (absl::IsNotFound(seats.status())) return NoSuchGameToJoin(server);
    // Two friends may share one account. The second then gets a plain seat.
    if (!absl::IsInvalidArgument(seats.status())) return seats;
  }

  ASSIGN_OR_RETURN(const std::string token, keychain::Keep(secret_name, client::NewSecret()));
  request.set_seat_token(token);
  const absl::StatusOr<v1::JoinGameResponse> joined = client.JoinGame(request);
  if (absl::IsNotFound(joined.status())) return NoSuchGameToJoin(server);
  RETURN_IF_ERROR(joined.status());
  RETURN_IF_ERROR(KeepJoinedSeat(server, joined->game().id(), joined->mark(), token));
  return Seats{joined->game(), {{joined->mark(), token}}};
}

absl::StatusOr<Seats> FindSeats(client::Client& client, const std::string& server,
                                const std::string& id) {
  ASSIGN_OR_RETURN(const v1::Game game, client.GetGame(id));
  // The client that made the game may have died before it heard the answer.
  if (const auto label = game.labels().find(kRequestLabel); label != game.labels().end()) {
    const std::string pending = PendingPrefix(server) + label->second;
    if (!keychain::Get(pending).empty()) Complete(client, pending).IgnoreError();
  }
  ASSIGN_OR_RETURN(const Player player, FindPlayer(client, server));
  Seats seats = Saved(game);
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    if (!player.Has(PlayerOf(game, mark))) continue;
    seats.tokens[mark] = player.token;
    if (!PlayerOf(game, mark).open() || IsFinished(game)) continue;
    v1::JoinGameRequest request;
    request.set_game_id(id);
    return JoinAsPlayer(client, request, player);
  }
  return seats;
}

absl::StatusOr<v1::Mark> KeepLinkedSeat(client::Client& client, const std::string& server,
                                        const std::string& id, const std::string& token) {
  v1::GetSeatRequest request;
  request.set_game_id(id);
  request.set_seat_token(token);
  const absl::StatusOr<v1::GetSeatResponse> seat = client.GetSeat(request);
  if (absl::IsNotFound(seat.status())) return NoSuchGameToJoin(server);
  if (absl::IsPermissionDenied(seat.status())) {
    return absl::PermissionDeniedError(
        "That link's seat is not in this game. Check that the whole link was copied.");
  }
  RETURN_IF_ERROR(seat.status());
  RETURN_IF_ERROR(KeepJoinedSeat(server, seat->game().id(), seat->mark(), token));
  return seat->mark();
}

absl::StatusOr<Seats> RematchSeats(client::Client& client, const std::string& server,
                                   const Seats& seats, const v1::Game& parent) {
  // Each seat is saved before the call that would say which it is.
  const auto next_side = [&](v1::Mark mark) {
    return HasOpenSeat(seats.game) ? mark : Other(mark);
  };
  Seats rematch;
  if (seats.engine_mark != v1::MARK_UNSPECIFIED) rematch.engine_mark = next_side(seats.engine_mark);
  for (const auto& [mark, token] : seats.tokens) {
    if (PlayerOf(seats.game, mark).player_id().empty()) {
      RETURN_IF_ERROR(KeepJoinedSeat(server, parent.rematch_id(), next_side(mark), token));
    }
    v1::CreateRematchRequest request;
    request.set_game_id(parent.id());
    request.set_seat_token(token);
    ASSIGN_OR_RETURN(const v1::CreateRematchResponse made, client.CreateRematch(request));
    rematch.game = made.game();
    rematch.tokens[made.mark()] = token;
  }
  return rematch;
}

void ForgetSeats(const std::string& id) {
  for (const std::string& name : keychain::NamesStartingWith(id + ".")) keychain::Forget(name);
}

void ForgetPlayersInvitations() {
  const std::set<std::string> seated = SeatedGames();
  for (const std::string& name : keychain::NamesStartingWith("")) {
    const std::string id = name.substr(0, kIdSize);
    if (name == id + ".code" && !seated.contains(id)) ForgetSeats(id);
  }
}

std::set<v1::Mark> SidesHeld(const v1::Game& game, const Player& player) {
  std::set<v1::Mark> sides;
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    const bool saved = !keychain::Get(SeatName(game.id(), mark)).empty();
    if (saved || player.Has(PlayerOf(game, mark))) sides.insert(mark);
  }
  return sides;
}

std::set<std::string> SeatedGames() {
  std::set<std::string> ids;
  for (const std::string& name : keychain::NamesStartingWith("")) {
    const std::string id = name.substr(0, kIdSize);
    const bool seat = name == SeatName(id, v1::MARK_X) || name == SeatName(id, v1::MARK_O);
    if (seat && IsGameId(id)) ids.insert(id);
  }
  return ids;
}

std::set<std::string> JoinedGames(const std::string& server) {
  std::set<std::string> ids = SeatedGames();
  std::erase_if(ids, [&](const std::string& id) {
    return keychain::Get(id + ".server") != ServerName(server);
  });
  return ids;
}

}  // namespace tictactoe::cli
