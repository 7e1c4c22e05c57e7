// Lays the board out, in the colours of the page's light theme.
#include "service/analysis/drawing.h"

namespace tictactoe::service {
namespace {

constexpr Colour kTray = 0xe2dac8;
constexpr Colour kTile = 0xf6f2e9;
constexpr Colour kLit = 0xffffff;
constexpr Colour kEdge = 0x8b8574;
constexpr double kGap = 12;
constexpr double kTileSide = (kPictureSize - 4 * kGap) / 3;
constexpr double kTileRadius = 14;
constexpr double kFrame = 4;
constexpr double kCellSide = (kTileSide - 2 * kFrame) / 3;
constexpr Point kMiddle = {kPictureSize / 2.0, kPictureSize / 2.0};

Colour ColourOf(Mark mark) { return mark == Mark::kX ? 0xc93a1e : 0x0b6fa8; }

// `share` of the first, and the rest of the second.
Colour Mix(Colour first, double share, Colour second) {
  Colour mixed = 0;
  for (const int shift : {0, 8, 16}) {
    const double level = (first >> shift & 0xff) * share + (second >> shift & 0xff) * (1 - share);
    mixed |= static_cast<Colour>(level) << shift;
  }
  return mixed;
}

// The centre of square 1 to 9 of a grid.
Point CentreOf(int square, Point middle, double pitch) {
  const int column = (square - 1) % 3;
  const int row = (square - 1) / 3;
  return {middle.x + (column - 1) * pitch, middle.y + (row - 1) * pitch};
}

Point TileCentre(int square) { return CentreOf(square, kMiddle, kTileSide + kGap); }

class Painter {
 public:
  Painter(const Position& position, std::optional<Move> last_move, bool in_play)
      : position_(position), last_move_(last_move), in_play_(in_play) {}

  Drawing Paint() && {
    drawing_.emplace_back(RoundedSquare{kMiddle, kPictureSize, 0, kTray});
    PaintWinningLine();
    const bool classic = position_.rules().variant == Variant::kClassic;
    for (const int square : Each(kAllSquares)) classic ? PaintCell(square) : PaintBoard(square);
    return std::move(drawing_);
  }

 private:
  bool IsInLine(int square) const { return (position_.WinningLine() & Square(square)) != 0; }

  // It joins its tiles from behind, since on top it would hide a stroke of each X.
  void PaintWinningLine() {
    std::vector<Point> centres;
    for (const int square : Each(position_.WinningLine())) centres.push_back(TileCentre(square));
    if (centres.empty()) return;
    const Colour winner = ColourOf(Opponent(position_.turn()));
    drawing_.emplace_back(Stroke{centres.front(), centres.back(), 22, winner});
  }

  void PaintTile(Point centre, Colour fill, std::optional<Colour> frame) {
    if (frame) {
      drawing_.emplace_back(
          RoundedSquare{centre, kTileSide + 2 * kFrame, kTileRadius + kFrame, *frame});
    }
    drawing_.emplace_back(RoundedSquare{centre, kTileSide, kTileRadius, fill});
  }

  void PaintMark(Mark mark, Point centre, double side, Colour colour) {
    const double width = side * 0.1;
    if (mark == Mark::kO) {
      drawing_.emplace_back(Ring{centre, side * 0.26, width, colour});
      return;
    }
    const double reach = side * 0.22;
    for (const double rise : {reach, -reach}) {
      drawing_.emplace_back(Stroke{
          {centre.x - reach, centre.y - rise}, {centre.x + reach, centre.y + rise}, width, colour});
    }
  }

  // One of classic's cells.
  void PaintCell(int cell) {
    const Point centre = TileCentre(cell);
    const std::optional<Mark> mark = position_.MarkAt(0, cell);
    if (!mark) return PaintTile(centre, in_play_ ? kLit : kTile, std::nullopt);
    const Colour side = ColourOf(*mark);
    if (IsInLine(cell)) {
      PaintTile(centre, side, std::nullopt);
    } else if (last_move_ == MoveAt(0, cell)) {
      PaintTile(centre, Mix(side, 0.16, kTile), side);
    } else {
      PaintTile(centre, kTile, std::nullopt);
    }
    PaintMark(*mark, centre, kTileSide, IsInLine(cell) ? kLit : side);
  }

  // One of Ultimate's boards.
  void PaintBoard(int board) {
    const Point centre = TileCentre(board);
    const Outcome outcome = position_.BoardOutcome(board);
    if (outcome == Outcome::kOpen) {
      const bool playable = in_play_ && (position_.playable_boards() & Square(board)) != 0;
      const Colour fill = playable ? kLit : kTile;
      PaintTile(centre, fill, playable ? std::optional(ColourOf(position_.turn())) : std::nullopt);
      PaintCellsOf(board, fill, 1);
    } else if (outcome == Outcome::kDrawn) {
      const Colour fill = Mix(kEdge, 0.25, kTile);
      PaintTile(centre, fill, std::nullopt);
      PaintCellsOf(board, fill, 0.3);
    } else {
      const Mark owner = outcome == Outcome::kXWon ? Mark::kX : Mark::kO;
      const Colour fill = Mix(ColourOf(owner), IsInLine(board) ? 1 : 0.16, kTile);
      PaintTile(centre, fill, std::nullopt);
      if (!IsInLine(board)) PaintCellsOf(board, fill, 0.18);
      PaintMark(owner, centre, kTileSide, IsInLine(board) ? kLit : ColourOf(owner));
    }
  }

  // With a `strength` under 1, they fade into the `fill` behind them.
  void PaintCellsOf(int board, Colour fill, double strength) {
    const Point middle = TileCentre(board);
    const Colour rule = Mix(kEdge, 0.38 * strength, fill);
    const double reach = 1.5 * kCellSide;
    for (const double offset : {-kCellSide / 2, kCellSide / 2}) {
      const Point at = {middle.x + offset, middle.y + offset};
      drawing_.emplace_back(Stroke{{at.x, middle.y - reach}, {at.x, middle.y + reach}, 1.5, rule});
      drawing_.emplace_back(Stroke{{middle.x - reach, at.y}, {middle.x + reach, at.y}, 1.5, rule});
    }
    for (const int cell : Each(kAllSquares)) {
      const std::optional<Mark> mark = position_.MarkAt(board, cell);
      if (!mark) continue;
      const Point centre = CentreOf(cell, middle, kCellSide);
      const Colour side = Mix(ColourOf(*mark), strength, fill);
      const bool last = last_move_ == MoveAt(board, cell);
      if (last) drawing_.emplace_back(RoundedSquare{centre, kCellSide * 0.86, 10, side});
      PaintMark(*mark, centre, kCellSide, last ? fill : side);
    }
  }

  const Position& position_;
  const std::optional<Move> last_move_;
  const bool in_play_;
  Drawing drawing_;
};

}  // namespace

Drawing DrawPosition(const Position& position, std::optional<Move> last_move, bool in_play) {
  return Painter(position, last_move, in_play).Paint();
}

}  // namespace tictactoe::service
