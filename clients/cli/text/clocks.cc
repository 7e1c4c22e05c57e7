#include "clients/cli/text/clocks.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/session/messages.h"

namespace tictactoe::cli {

std::string ClockFace(int64_t seconds, bool with_hours) {
  if (!with_hours) return absl::StrFormat("%02d:%02d", seconds / 60, seconds % 60);
  return absl::StrFormat("%3d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

std::optional<Clocks> ReadClocks(const v1::Game& game, absl::Time now) {
  if (!game.has_turn_deadline()) return std::nullopt;
  const absl::Duration per_move = game.time_control().has_per_move()
                                      ? Span(game.time_control().per_move())
                                      : absl::InfiniteDuration();
  const absl::Duration first_move = Span(game.time_control().first_move());
  std::array<int64_t, 2> seconds{};
  int64_t longest = 0;  // As the turn began, so that the width holds while the clock runs.
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    const v1::Player& player = PlayerOf(game, mark);
    absl::Duration allowed =
        player.has_time_left() ? std::min(per_move, Span(player.time_left())) : per_move;
    if (allowed == absl::InfiniteDuration()) allowed = first_move;
    absl::Duration left = allowed;
    if (mark == game.turn()) {
      allowed = std::max(allowed, first_move);
      left = std::min(allowed, Moment(game.turn_deadline()) - now);
    }
    seconds[mark - 1] =
        std::max<int64_t>(absl::ToInt64Seconds(absl::Ceil(left, absl::Seconds(1))), 0);
    longest = std::max(longest, absl::ToInt64Seconds(allowed) + 1);
  }
  const bool with_hours = longest >= 3600;
  return Clocks{{{seconds[0], ClockFace(seconds[0], with_hours)},
                 {seconds[1], ClockFace(seconds[1], with_hours)}}};
}

std::string DrawClocks(const v1::Game& game, absl::Time now) {
  const std::optional<Clocks> clocks = ReadClocks(game, now);
  if (!clocks) return "";
  return absl::StrCat("[X ", clocks->front().face, " | O ", clocks->back().face, "] ");
}

}  // namespace tictactoe::cli
