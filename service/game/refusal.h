// The reasons for which the service says no, carried in an absl::Status.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "absl/time/time.h"
#include "proto/glue/status_macros.h"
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
  kBadOrigin,
  kNoSuchRoute,
  kBadHttpRequest,
  kTooEarly,
  kPlayerNotFound,
  kNotAdmin,
  kSeekNotFound,
  kSeekClosed,
  kAlreadyPlaying,
  kTournamentNotFound,
  kTournamentOver,
  kTournamentFull,
  kTooManySeeks,
  kPuzzleNotFound,
};

// The reason decides the code. `message` tells the caller what to do, and holds no secret.
absl::Status Refuse(Reason reason, absl::string_view message);

// "CELL_TAKEN"; empty if `status` did not come from Refuse.
std::string ReasonName(const absl::Status& status);

// Adds a fact that a program can act on without reading the message, such as "required_board".
absl::Status WithFact(absl::Status refusal, absl::string_view name, absl::string_view value);
absl::Status WithFact(absl::Status refusal, absl::string_view name, int64_t value);
std::map<std::string, std::string> FactsOf(const absl::Status& refusal);

// Says how soon the same call may be admitted.
absl::Status WithRetryDelay(absl::Status refusal, absl::Duration delay);
std::optional<absl::Duration> RetryDelayOf(const absl::Status& refusal);

// LIMIT_REACHED, with the limit's name and value as facts.
absl::Status AtLimit(absl::string_view name, int64_t limit, absl::string_view message);

absl::Status InvalidField(absl::string_view field, absl::string_view problem);
absl::Status LimitReached(absl::string_view flag, int64_t limit);
absl::Status GameNotFound();
absl::Status NotTheOwner();
absl::Status NotASeatToken();
absl::Status GameDamaged(const GameId& id);
absl::Status ShuttingDown();
absl::Status NotAPlayerToken();
// The same reason, for a token that will never work again. `how` is "signed_out" or "erased".
absl::Status RetiredToken(absl::string_view how);
absl::Status PlayerNotFound();
absl::Status OnePlayerInBothSeats(absl::string_view field);
// `what` is such as "name a player by id".
absl::Status OnlyAnAdminMay(absl::string_view what);

}  // namespace tictactoe::service
