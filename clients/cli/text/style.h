// Text with its meaning attached. Each mode chooses the colours.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace tictactoe::cli {

// What has been shown for less than this takes no input, since that was meant for what came before.
inline constexpr absl::Duration kTimeToSee = absl::Milliseconds(500);

enum class Style : uint8_t {
  kPlain,
  kFaint,
  kStrong,
  kPlayable,
  kWinning,
  kTarget,
  kCursor,
  kAlarm,
  kX,
  kO,
  kLastX,
  kLastO,
};

inline Style StyleOf(char mark) { return mark == 'X' ? Style::kX : Style::kO; }

struct Piece {
  std::string text;
  Style style = Style::kPlain;
};

using Row = std::vector<Piece>;

struct Area {
  int row;
  int column;
  int height;
  int width;
};

}  // namespace tictactoe::cli
