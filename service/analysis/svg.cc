// A drawing as SVG.
#include "absl/strings/str_format.h"
#include "service/analysis/drawing.h"

namespace tictactoe::service {
namespace {

std::string Element(const RoundedSquare& square) {
  return absl::StrFormat(R"(<rect x="%g" y="%g" width="%g" height="%g" rx="%g" fill="#%06x"/>)",
                         square.centre.x - square.side / 2, square.centre.y - square.side / 2,
                         square.side, square.side, square.corner_radius, square.colour);
}

std::string Element(const Stroke& stroke) {
  return absl::StrFormat(R"(<path d="M%g %gL%g %g" stroke-width="%g" stroke="#%06x"/>)",
                         stroke.from.x, stroke.from.y, stroke.to.x, stroke.to.y, stroke.width,
                         stroke.colour);
}

std::string Element(const Ring& ring) {
  return absl::StrFormat(R"(<circle cx="%g" cy="%g" r="%g" stroke-width="%g" stroke="#%06x"/>)",
                         ring.centre.x, ring.centre.y, ring.radius, ring.width, ring.colour);
}

}  // namespace

std::string WriteSvg(const Drawing& drawing) {
  std::string svg = absl::StrFormat(
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %1$d %1$d" width="%1$d" height="%1$d")"
      R"( fill="none" stroke-linecap="round"><title>A board of tic-tac-toe</title>)",
      kPictureSize);
  for (const auto& shape : drawing) {
    svg += std::visit([](const auto& one) { return Element(one); }, shape);
  }
  return svg + "</svg>\n";
}

}  // namespace tictactoe::service
