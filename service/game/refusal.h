// The reasons for which the service says no, carried in an absl::Status.
#pragma once

#include <cstdint>
#include <string>

#include "service/base/status.h"
#include "service/game/game_id.h"

namespace tictactoe::service {

enum class Reason : uint8_t {
  kInvalidField,
  kMoveOutOfRange,
  kRequestIdReused,
  kGameNotFound,
  kBadApiKey,
  kBadToken,
  kGameNotStarted,
  kGameOver,
  kNotYourTurn,
  kBoardClosed,
  kWrongBoard,
  kCellTaken,
  kSeatTaken,
  kStaleMoveNumber,
  kVersionAhead,
  kLimitReached,
  kStoreUnavailable,
  kShuttingDown,
  kNotAllowed,
  kOfferPending,
  kNoSuchOffer,
  kNothingToTakeBack,
  kTooLate,
  kGameNotOver,
  kCursorExpired,
  kGameDamaged,
};

// The reason decides the code. `message` tells the caller what to do, and holds no secret.
absl::Status Refuse(Reason reason, absl::string_view message);

// "CELL_TAKEN"; empty if `status` did not come from Refuse.
std::string ReasonName(const absl::Status& status);

absl::Status InvalidField(absl::string_view field, absl::string_view problem);
absl::Status LimitReached(absl::string_view flag, int64_t limit);
absl::Status GameNotFound();
absl::Status NotTheOwner();
absl::Status GameDamaged(const GameId& id);
absl::Status ShuttingDown();

}  // namespace tictactoe::service
