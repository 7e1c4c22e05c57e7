// A board as shapes, which either format of picture can then show.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tictactoe/engine/position.h"

namespace tictactoe::service {

inline constexpr int kPictureSize = 600;

using Colour = uint32_t;  // 0xRRGGBB.

struct Point {
  double x;
  double y;
};

struct RoundedSquare {
  Point centre;
  double side;
  double corner_radius;
  Colour colour;
};

// It has round ends.
struct Stroke {
  Point from;
  Point to;
  double width;
  Colour colour;
};

struct Ring {
  Point centre;
  double radius;
  double width;
  Colour colour;
};

// From back to front. Each shape is opaque, and the first covers the whole picture.
using Drawing = std::vector<std::variant<RoundedSquare, Stroke, Ring>>;

// `in_play` says whether to frame the boards in which the next move may go.
Drawing DrawPosition(const Position& position, std::optional<Move> last_move, bool in_play);

std::string WriteSvg(const Drawing& drawing);
std::string WritePng(const Drawing& drawing);

}  // namespace tictactoe::service
