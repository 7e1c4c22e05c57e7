#include "service/game/refusal.h"

#include <array>

#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"

namespace tictactoe::service {
namespace {

using Code = absl::StatusCode;

constexpr absl::string_view kReasonKey = "tictactoe/reason";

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
});
static_assert(kReasons.size() == static_cast<size_t>(Reason::kGameDamaged) + 1);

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

absl::Status InvalidField(absl::string_view field, absl::string_view problem) {
  return Refuse(Reason::kInvalidField, absl::StrCat(field, ": ", problem));
}

absl::Status LimitReached(absl::string_view flag, int64_t limit) {
  return Refuse(Reason::kLimitReached, absl::StrCat("The server is at its limit --", flag, "=",
                                                    limit, ". Try again later."));
}

absl::Status GameNotFound() {
  return Refuse(Reason::kGameNotFound,
                "No game has this id. It may have been deleted, or have expired.");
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

absl::Status ShuttingDown() {
  return Refuse(Reason::kShuttingDown, "The server is shutting down. Repeat the call.");
}

}  // namespace tictactoe::service
