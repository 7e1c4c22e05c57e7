#include "clients/cli/text/picture.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/words.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {
namespace {

struct Frame {
  const char *top_left, *top_right, *bottom_left, *bottom_right, *across, *down;
  Style style;
};
constexpr Frame kQuietFrame = {"┌", "┐", "└", "┘", "─", "│", Style::kFaint};
constexpr Frame kPlayableFrame = {"┏", "┓", "┗", "┛", "━", "┃", Style::kPlayable};
constexpr Frame kWinningFrame = {"╔", "╗", "╚", "╝", "═", "║", Style::kWinning};
constexpr Frame kTargetFrame = {"╭", "╮", "╰", "╯", "╌", "╎", Style::kTarget};

using LargeMarkParts = std::array<const char*, 9>;
constexpr LargeMarkParts kLargeX = {" ▀▄", "   ", "▄▀ ", "   ", "███", "   ", " ▄▀", "   ", "▀▄ "};
constexpr LargeMarkParts kLargeO = {" ▄▀", "▀▀▀", "▀▄ ", " █ ", "   ", " █ ", " ▀▄", "▄▄▄", "▄▀ "};
constexpr LargeMarkParts kAsciiX = {" \\\\", "   ", "// ", "   ",  " X ",
                                    "   ",   " //", "   ", "\\\\ "};
constexpr LargeMarkParts kAsciiO = {" .-", "---", "-. ", " | ", " O ", " | ", " '-", "---", "-' "};

class Painter {
 public:
  Painter(const v1::Game& game, const Look& look) : game_(game), look_(look) {}

  Picture SmallClassic() const {
    Picture picture;
    for (int cell = 1; cell <= 9; ++cell) {
      if (cell == 4 || cell == 7) picture.push_back({{"  "}, {"─────┼─────┼─────", Style::kFaint}});
      if (cell % 3 == 1) picture.emplace_back();
      const Piece left = cell % 3 == 1 ? Piece{"  "} : Piece{"│", Style::kFaint};
      const Piece edge = Wins(cell) ? Piece{"*", Style::kWinning} : Piece{" "};
      const Piece middle = MarkAt(0, cell) == '.' ? Digit(cell, Style::kFaint) : Marked(0, cell);
      picture.back().insert(picture.back().end(), {left, edge, middle, edge});
    }
    return picture;
  }

  Picture LargeClassic() const {
    Picture picture;
    for (int line = 0; line < 15; ++line) {
      if (line == 5 || line == 10) {
        picture.push_back({{"───────────┼───────────┼───────────", Style::kFaint}});
      }
      Row& row = picture.emplace_back();
      for (int column = 1; column <= 3; ++column) {
        if (column > 1) row.push_back({"│", Style::kFaint});
        AddCellLine(line / 5 * 3 + column, line % 5, row);
      }
    }
    return picture;
  }

  Picture Ultimate() const {
    Picture picture(15);
    for (int line = 0; line < 15; ++line) {
      for (int column = 1; column <= 3; ++column) {
        if (column > 1) picture[line].push_back({" "});
        AddBoardLine(line / 5 * 3 + column, line % 5, picture[line]);
      }
    }
    return picture;
  }

 private:
  static Piece Digit(int cell, Style style) { return {absl::StrCat(" ", cell, " "), style}; }

  // The top or the bottom of a frame, with `label` in the middle.
  static Piece Border(const Frame& frame, bool top, const std::string& label) {
    std::string half;
    for (size_t i = 0; i < (9 - label.size()) / 2; ++i) half += frame.across;
    return {absl::StrCat(top ? frame.top_left : frame.bottom_left, half,
                         label.empty() ? frame.across : label, half,
                         top ? frame.top_right : frame.bottom_right),
            frame.style};
  }

  char MarkAt(int board, int cell) const {
    const auto [row, column] = PlaceOf(MoveAt(std::max(board, 1), cell));
    const bool sent = row < game_.rows_size() && column < std::ssize(game_.rows(row));
    const char mark = sent ? game_.rows(row)[column] : '.';
    return mark == 'X' || mark == 'O' ? mark : '.';
  }

  bool Wins(int square) const { return std::ranges::count(game_.winning_line(), square) > 0; }
  bool IsLast(int board, int cell) const {
    return game_.last_move().board() == board && game_.last_move().cell() == cell;
  }
  bool IsPlayable(int board) const {
    return std::ranges::count(game_.legal_moves(), board, &v1::Move::board) > 0;
  }

  Piece Marked(int board, int cell) const {
    const char mark = MarkAt(board, cell);
    if (!IsLast(board, cell)) return {{' ', mark, ' '}, StyleOf(mark)};
    return {{'[', mark, ']'}, mark == 'X' ? Style::kLastX : Style::kLastO};
  }

  // One ninth of a mark that is three lines high.
  Piece LargeMarkPart(char mark, int part) const {
    const LargeMarkParts& x = look_.ascii ? kAsciiX : kLargeX;
    const LargeMarkParts& o = look_.ascii ? kAsciiO : kLargeO;
    return {(mark == 'X' ? x : o)[part - 1], StyleOf(mark)};
  }

  Piece Cursor(int board, int cell) const {
    const char mark = MarkAt(board, cell);
    return {{'>', mark == '.' ? static_cast<char>('0' + cell) : mark, '<'}, Style::kCursor};
  }

  // One of the five lines of a large classic cell.
  void AddCellLine(int cell, int line, Row& row) const {
    const char mark = MarkAt(0, cell);
    const bool cursor = look_.cursor == MoveAt(0, cell);
    Frame frame = {" ", " ", " ", " ", " ", " ", Style::kFaint};
    if (cursor) frame = kPlayableFrame;
    if (Wins(cell)) frame = kWinningFrame;
    if (line == 0 || line == 4) {
      row.push_back(Border(frame, line == 0, line == 4 && IsLast(0, cell) ? "last move" : ""));
      return;
    }
    row.push_back({frame.down, frame.style});
    for (int part = line * 3 - 2; part <= line * 3; ++part) {
      if (mark != '.') {
        row.push_back(LargeMarkPart(mark, part));
      } else if (part == 5) {
        row.push_back(cursor ? Cursor(0, cell) : Digit(cell, Style::kFaint));
      } else {
        row.push_back({"   "});
      }
    }
    row.push_back({frame.down, frame.style});
  }

  // A board that is both playable and a target keeps its heavy frame, in the target's colour.
  Frame FrameOf(int board) const {
    if (Wins(board)) return kWinningFrame;
    const bool target = (look_.targets & Square(board)) != 0;
    if (!IsPlayable(board)) return target ? kTargetFrame : kQuietFrame;
    Frame frame = kPlayableFrame;
    if (target && Count(look_.targets) == 1) frame.style = Style::kTarget;
    return frame;
  }

  // One of a small board's five lines.
  void AddBoardLine(int board, int line, Row& row) const {
    const v1::BoardState state =
        board <= game_.boards_size() ? game_.boards(board - 1) : v1::BOARD_STATE_OPEN;
    const bool won = state == v1::BOARD_STATE_X_WON || state == v1::BOARD_STATE_O_WON;
    const char winner = state == v1::BOARD_STATE_X_WON ? 'X' : 'O';
    const Frame frame = FrameOf(board);
    if (line == 0) {
      row.push_back(Border(frame, /*top=*/true, absl::StrCat(" ", board, " ")));
      return;
    }
    if (line == 4) {
      std::string label;
      if (won) label = absl::StrFormat(" %c won ", winner);
      if (state == v1::BOARD_STATE_DRAWN) label = " drawn ";
      if (look_.targets == Square(board)) label = " reply ";
      row.push_back(Border(frame, /*top=*/false, label));
      return;
    }
    row.push_back({frame.down, frame.style});
    for (int cell = line * 3 - 2; cell <= line * 3; ++cell) {
      if (look_.cursor == MoveAt(board, cell)) {
        row.push_back(Cursor(board, cell));
      } else if (won && !IsLast(board, cell)) {
        row.push_back(LargeMarkPart(winner, cell));
      } else if (MarkAt(board, cell) != '.') {
        row.push_back(Marked(board, cell));
      } else {
        row.push_back(IsPlayable(board) ? Digit(cell, Style::kPlain) : Piece{" · ", Style::kFaint});
      }
    }
    row.push_back({frame.down, frame.style});
  }

  const v1::Game& game_;
  const Look& look_;
};

// The Select Graphic Rendition code of each style that the line mode uses.
const char* RenditionOf(Style style) {
  switch (style) {
    case Style::kFaint:
      return "2";
    case Style::kPlayable:
      return "1;33";
    case Style::kWinning:
      return "1;32";
    case Style::kX:
      return "1;31";
    case Style::kO:
      return "1;36";
    case Style::kLastX:
      return "1;31;7";
    case Style::kLastO:
      return "1;36;7";
    default:
      return nullptr;
  }
}

std::string AsText(const Picture& picture, const char* margin, bool colour) {
  std::string text;
  for (const Row& row : picture) {
    text += margin;
    for (const Piece& piece : row) {
      const char* code = colour ? RenditionOf(piece.style) : nullptr;
      text += code ? absl::StrCat("\033[", code, "m", piece.text, "\033[0m") : piece.text;
    }
    text += '\n';
  }
  return text;
}

}  // namespace

Picture DrawBoard(const v1::Game& game, const Look& look) {
  const Painter painter(game, look);
  return IsUltimate(game) ? painter.Ultimate() : painter.LargeClassic();
}

Area AreaOf(Move move) {
  if (move.board == 0) return {(move.cell - 1) / 3 * 6, (move.cell - 1) % 3 * 12, 5, 11};
  const auto [row, column] = PlaceOf(move);
  return {row / 3 * 5 + row % 3 + 1, column / 3 * 12 + column % 3 * 3 + 1, 1, 3};
}

std::string DrawGame(const v1::Game& game, bool colour, bool ascii) {
  const Look look = {.ascii = ascii};
  const Painter painter(game, look);
  std::string text =
      absl::StrCat("\n  ", Who(game, v1::MARK_X), " vs ", Who(game, v1::MARK_O), "\n",
                   IsUltimate(game) ? AsText(painter.Ultimate(), "  ", colour)
                                    : "\n" + AsText(painter.SmallClassic(), "", colour) + "\n");
  if (game.has_last_move()) {
    // Counted from the record, since move numbers jump at a takeback.
    const int64_t moves = std::ranges::count(game.record(), ' ') + 1;
    absl::StrAppendFormat(&text, "Move %d: %c played %s.\n", moves, moves % 2 == 1 ? 'X' : 'O',
                          MoveText(game.last_move()));
  }
  return text;
}

}  // namespace tictactoe::cli
