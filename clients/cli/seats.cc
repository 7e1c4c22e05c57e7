#include "clients/cli/seats.h"

#include "clients/cli/keychain.h"
#include "clients/cli/messages.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr size_t kIdSize = 36;
// Leads from a game to the saved call that made it. A request id is no secret.
constexpr const char* kRequestLabel = "request_id";

std::string SeatName(const std::string& id, v1::Mark mark) {
  return id + (mark == v1::MARK_X ? ".x" : ".o");
}

// Every address of this machine counts as one server.
std::string ServerName(const std::string& server) {
  const bool local = server.starts_with("127.") || server.starts_with("localhost:") ||
                     server.starts_with("[::1]:");
  return local ? "local" : server;
}

std::string PendingPrefix(const std::string& server) {
  return "pending." + ServerName(server) + ".";
}

Seats Saved(const v1::Game& game) {
  Seats seats = {game, {}, keychain::Get(game.id() + ".code")};
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    if (std::string token = keychain::Get(SeatName(game.id(), mark)); !token.empty())
      seats.tokens[mark] = token;
  }
  return seats;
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
        absl::IsUnauthenticated(why))
      keychain::Forget(pending);
    return created.status();
  }
  const std::string& id = created->game().id();
  const std::string invitation = created->x_invitation() + created->o_invitation();
  const std::string code = invitation.empty() ? "" : id + "." + invitation;
  for (const auto& [name, secret] :
       {std::pair(SeatName(id, v1::MARK_X), created->x_token()),
        std::pair(SeatName(id, v1::MARK_O), created->o_token()), std::pair(id + ".code", code)}) {
    if (secret.empty()) continue;
    if (const auto kept = keychain::Keep(name, secret); !kept.ok()) return kept.status();
  }
  keychain::Forget(pending);
  return Saved(created->game());
}

}  // namespace

absl::StatusOr<std::string> OwnerToken(const std::string& server) {
  return keychain::Keep("owner." + ServerName(server), client::NewSecret());
}

absl::StatusOr<Seats> CreateSeats(client::Client& client, const std::string& server,
                                  v1::CreateGameRequest request) {
  const absl::StatusOr<std::string> owner = OwnerToken(server);
  if (!owner.ok()) return owner.status();
  request.set_owner_token(*owner);
  request.set_request_id(client::NewSecret());
  (*request.mutable_labels())[kRequestLabel] = request.request_id();
  const std::string pending = PendingPrefix(server) + request.request_id();
  if (const auto kept = keychain::Keep(pending, request.SerializeAsString()); !kept.ok())
    return kept.status();
  return Complete(client, pending);
}

absl::StatusOr<Seats> JoinSeat(client::Client& client, const std::string& code,
                               const std::string& name) {
  const std::string trimmed(Trim(code));
  if (trimmed.find('.') != kIdSize || trimmed.size() > 200 || !IsPrintable(trimmed)) {
    return absl::InvalidArgumentError(
        "That is not a join code. Paste the whole command that `host` printed.");
  }
  const absl::StatusOr<std::string> token = keychain::Keep(trimmed, client::NewSecret());
  if (!token.ok()) return token.status();
  v1::JoinGameRequest request;
  request.set_game_id(trimmed.substr(0, kIdSize));
  request.set_invitation(trimmed.substr(kIdSize + 1));
  request.set_name(name);
  request.set_seat_token(*token);
  const absl::StatusOr<v1::JoinGameResponse> joined = client.JoinGame(request);
  if (!joined.ok()) return joined.status();
  if (const auto kept = keychain::Keep(SeatName(joined->game().id(), joined->mark()), *token);
      !kept.ok())
    return kept.status();
  return Seats{joined->game(), {{joined->mark(), *token}}, ""};
}

absl::StatusOr<Seats> FindSeats(client::Client& client, const std::string& server,
                                const std::string& id) {
  const absl::StatusOr<v1::Game> game = client.GetGame(id);
  if (!game.ok()) return game.status();
  // The client that made the game may have died before it heard the answer.
  if (const auto label = game->labels().find(kRequestLabel); label != game->labels().end()) {
    const std::string pending = PendingPrefix(server) + label->second;
    if (!keychain::Get(pending).empty()) Complete(client, pending).IgnoreError();
  }
  return Saved(*game);
}

absl::StatusOr<Seats> RematchSeats(client::Client& client, const Seats& seats) {
  Seats rematch;
  for (const auto& [mark, token] : seats.tokens) {
    const auto kept = keychain::Keep(SeatName(seats.game.rematch_id(), Other(mark)), token);
    if (!kept.ok()) return kept.status();
    v1::CreateRematchRequest request;
    request.set_game_id(seats.game.id());
    request.set_seat_token(token);
    const absl::StatusOr<v1::CreateRematchResponse> made = client.CreateRematch(request);
    if (!made.ok()) return made.status();
    rematch.game = made->game();
    rematch.tokens[made->mark()] = token;
  }
  return rematch;
}

void ForgetSeats(const std::string& id) {
  for (const std::string& name : keychain::NamesStartingWith(id + ".")) keychain::Forget(name);
}

}  // namespace tictactoe::cli
