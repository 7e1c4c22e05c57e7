#include "clients/cli/ugi/go_command.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::cli {
namespace {

constexpr absl::Duration kUnclockedMove = absl::Seconds(1);

int64_t WholeMilliseconds(absl::Duration span) {
  return std::max<int64_t>(absl::ToInt64Milliseconds(span), 1);
}

// Keeps back time for the move to reach the server.
absl::Duration LessTheJourney(absl::Duration left) {
  const absl::Duration journey =
      std::clamp(left / 5, absl::Milliseconds(100), absl::Milliseconds(500));
  return std::max(left - journey, left / 2);
}

GoCommand ForOneMove(absl::Duration time) {
  return {absl::StrCat("go movetime ", WholeMilliseconds(time)), time};
}

}  // namespace

GoCommand GoCommandFor(const v1::Game& game, absl::Time now, absl::Duration most) {
  const v1::TimeControl& control = game.time_control();
  const bool capped = most > absl::ZeroDuration();
  absl::Duration limit = capped ? most : absl::InfiniteDuration();
  if (game.has_turn_deadline()) {
    limit = std::min(limit, LessTheJourney(Moment(game.turn_deadline()) - now));
  }
  if (!control.has_initial()) {
    return ForOneMove(capped || control.has_per_move() ? limit : std::min(limit, kUnclockedMove));
  }

  const absl::Duration bank = Span(PlayerOf(game, game.turn()).time_left());
  const absl::Duration increment = Span(control.increment());
  // UGI has no way to give both a bank and a limit for the move, so the bank is shared out here.
  if (capped || control.has_per_move()) {
    const auto share = ThinkingTime(RecordOf(game).position, absl::ToChronoMicroseconds(bank),
                                    absl::ToChronoMicroseconds(increment));
    return ForOneMove(std::min(limit, absl::FromChrono(share)));
  }
  const absl::Duration own = std::min(limit, bank);
  const auto time_of = [&](v1::Mark mark) {
    return WholeMilliseconds(mark == game.turn() ? own : Span(PlayerOf(game, mark).time_left()));
  };
  const int64_t gain = absl::ToInt64Milliseconds(increment);
  return {absl::StrCat("go p1time ", time_of(v1::MARK_X), " p2time ", time_of(v1::MARK_O),
                       " p1inc ", gain, " p2inc ", gain),
          std::min(own, own / 2 + increment)};
}

}  // namespace tictactoe::cli
