#include "service/game/refusal.h"

#include <array>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace tictactoe::service {
namespace {

using Code = absl::StatusCode;

constexpr absl::string_view kReasonKey = "tictactoe/reason";
constexpr absl::string_view kFactKey = "tictactoe/fact/";
constexpr absl::string_view kRetryKey = "tictactoe/retry";

// In the order of Reason.
constexpr auto kReasons = std::to_array<std::pair<absl::string_view, Code>>({
    {"INVALID_FIELD", Code::kInvalidArgument},
    {"MOVE_OUT_OF_RANGE", Code::kInvalidArgument},
    {"REQUEST_ID_REUSED", Code::kInvalidArgument},
    {"GAME_NOT_FOUND", Code::kNotFound},
    {"BAD_API_KEY", Code::kUnauthenticated},
    {"BAD_TOKEN", Code::kPermissionDenied},
    {"GAME_NOT_STARTED", Code::kFailedPrecondition},
    {"GAME_OVER", Code::kFailedPrecondition},
    {"NOT_YOUR_TURN", Code::kFailedPrecondition},
    {"BOARD_CLOSED", Code::kFailedPrecondition},
    {"WRONG_BOARD", Code::kFailedPrecondition},
    {"CELL_TAKEN", Code::kFailedPrecondition},
    {"SEAT_TAKEN", Code::kFailedPrecondition},
    {"STALE_MOVE_NUMBER", Code::kAborted},
    {"VERSION_AHEAD", Code::kOutOfRange},
    {"LIMIT_REACHED", Code::kResourceExhausted},
    {"STORE_UNAVAILABLE", Code::kUnavailable},
    {"SHUTTING_DOWN", Code::kUnavailable},
    {"NOT_ALLOWED", Code::kFailedPrecondition},
    {"OFFER_PENDING", Code::kFailedPrecondition},
    {"NO_SUCH_OFFER", Code::kFailedPrecondition},
    {"NOTHING_TO_TAKE_BACK", Code::kFailedPrecondition},
    {"TOO_LATE", Code::kFailedPrecondition},
    {"GAME_NOT_OVER", Code::kFailedPrecondition},
    {"CURSOR_EXPIRED", Code::kOutOfRange},
    {"GAME_DAMAGED", Code::kDataLoss},
    {"BAD_ORIGIN", Code::kPermissionDenied},
    {"NO_SUCH_ROUTE", Code::kNotFound},
    {"BAD_HTTP_REQUEST", Code::kInvalidArgument},
    {"TOO_EARLY", Code::kFailedPrecondition},
    {"PLAYER_NOT_FOUND", Code::kNotFound},
    {"NOT_ADMIN", Code::kPermissionDenied},
    {"SEEK_NOT_FOUND", Code::kNotFound},
    {"SEEK_CLOSED", Code::kFailedPrecondition},
    {"ALREADY_PLAYING", Code::kFailedPrecondition},
    {"TOURNAMENT_NOT_FOUND", Code::kNotFound},
    {"TOURNAMENT_OVER", Code::kFailedPrecondition},
    {"TOURNAMENT_FULL", Code::kFailedPrecondition},
    {"TOO_MANY_SEEKS", Code::kFailedPrecondition},
    {"PUZZLE_NOT_FOUND", Code::kNotFound},
});
static_assert(kReasons.size() == static_cast<size_t>(Reason::kPuzzleNotFound) + 1);

}  // namespace

absl::Status Refuse(Reason reason, absl::string_view message) {
  const auto& [name, code] = kReasons[static_cast<size_t>(reason)];
  absl::Status status(code, message);
  status.SetPayload(kReasonKey, absl::Cord(name));
  return status;
}

std::string ReasonName(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonKey).value_or(absl::Cord()));
}

absl::Status WithFact(absl::Status refusal, absl::string_view name, absl::string_view value) {
  refusal.SetPayload(absl::StrCat(kFactKey, name), absl::Cord(value));
  return refusal;
}

absl::Status WithFact(absl::Status refusal, absl::string_view name, int64_t value) {
  return WithFact(std::move(refusal), name, absl::StrCat(value));
}

std::map<std::string, std::string> FactsOf(const absl::Status& refusal) {
  std::map<std::string, std::string> facts;
  refusal.ForEachPayload([&](absl::string_view key, const absl::Cord& value) {
    if (absl::ConsumePrefix(&key, kFactKey)) facts.emplace(key, value);
  });
  return facts;
}

absl::Status WithRetryDelay(absl::Status refusal, absl::Duration delay) {
  refusal.SetPayload(kRetryKey, absl::Cord(absl::FormatDuration(delay)));
  return refusal;
}

std::optional<absl::Duration> RetryDelayOf(const absl::Status& refusal) {
  const auto text = refusal.GetPayload(kRetryKey);
  absl::Duration delay;
  if (!text || !absl::ParseDuration(std::string(*text), &delay)) return std::nullopt;
  return delay;
}

absl::Status AtLimit(absl::string_view name, int64_t limit, absl::string_view message) {
  const absl::Status refusal = Refuse(Reason::kLimitReached, message);
  return WithFact(WithFact(refusal, "limit_name", name), "limit", limit);
}

absl::Status InvalidField(absl::string_view field, absl::string_view problem) {
  return WithFact(Refuse(Reason::kInvalidField, absl::StrCat(field, ": ", problem)), "field",
                  field);
}

absl::Status LimitReached(absl::string_view flag, int64_t limit) {
  return AtLimit(
      flag, limit,
      absl::StrCat("The server is at its limit --", flag, "=", limit, ". Try again later."));
}

absl::Status GameNotFound() {
  return Refuse(Reason::kGameNotFound,
                "No game has this id. It may have been deleted, or have expired.");
}

absl::Status NotASeatToken() {
  return Refuse(Reason::kBadToken,
                "seat_token is not the token of a seat in this game. Send the one that CreateGame "
                "or JoinGame returned.");
}

absl::Status NotTheOwner() {
  return Refuse(Reason::kBadToken, "owner_token is not the one that this game was made with.");
}

absl::Status GameDamaged(const GameId& id) {
  return Refuse(
      Reason::kGameDamaged,
      absl::StrCat(
          "Game ", id.ToString(),
          " is damaged in the store. Its owner can delete it, or the operator can restore it."));
}

absl::Status NotAPlayerToken() {
  return Refuse(Reason::kBadToken, "player_token is no player's on this server.");
}

absl::Status RetiredToken(absl::string_view how) {
  const absl::Status refusal =
      Refuse(Reason::kBadToken,
             "player_token has been signed out. Link this device again, with a new token.");
  return WithFact(refusal, "retired", how);
}

absl::Status PlayerNotFound() {
  return Refuse(Reason::kPlayerNotFound, "There is no such player. They may have been deleted.");
}

absl::Status OnePlayerInBothSeats(absl::string_view field) {
  return InvalidField(field, "This player has the other seat, and cannot take both.");
}

absl::Status OnlyAnAdminMay(absl::string_view what) {
  return Refuse(Reason::kNotAdmin, absl::StrCat("Only a caller who is an admin may ", what, "."));
}

absl::Status ShuttingDown() {
  return Refuse(Reason::kShuttingDown, "The server is shutting down. Repeat the call.");
}

}  // namespace tictactoe::service
