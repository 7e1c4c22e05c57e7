#include "clients/cli/picture.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/messages.h"
#include "clients/cli/words.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {
namespace {

// Select Graphic Rendition codes.
constexpr const char* kPlain = "";
constexpr const char* kFaint = "2";
constexpr const char* kPlayable = "1;33";
constexpr const char* kWinning = "1;32";

struct Frame {
  const char *top_left, *top_right, *bottom_left, *bottom_right, *across, *down, *style;
};
constexpr Frame kQuietFrame = {"┌", "┐", "└", "┘", "─", "│", kFaint};
constexpr Frame kPlayableFrame = {"┏", "┓", "┗", "┛", "━", "┃", kPlayable};
constexpr Frame kWinningFrame = {"╔", "╗", "╚", "╝", "═", "║", kWinning};

// A won board's nine cells, drawn as one large mark.
constexpr std::array kLargeX = {" ▀▄", "   ", "▄▀ ", "   ", "███", "   ", " ▄▀", "   ", "▀▄ "};
constexpr std::array kLargeO = {" ▄▀", "▀▀▀", "▀▄ ", " █ ", "   ", " █ ", " ▀▄", "▄▄▄", "▄▀ "};

class Painter {
 public:
  Painter(const v1::Game& game, bool colour) : game_(game), colour_(colour) {}

  std::string Classic() const {
    std::string text;
    for (int cell = 1; cell <= 9; ++cell) {
      const char mark = MarkAt(0, cell);
      const std::string edge = Wins(cell) ? Paint("*", kWinning) : " ";
      absl::StrAppend(
          &text, cell % 3 == 1 ? "  " : Paint("│", kFaint), edge,
          mark == '.' ? Paint(absl::StrCat(" ", cell, " "), kFaint) : Marked(mark, 0, cell), edge);
      if (cell % 3 == 0)
        text += cell < 9 ? "\n  " + Paint("─────┼─────┼─────", kFaint) + "\n" : "\n";
    }
    return text;
  }

  std::string Ultimate() const {
    std::string text;
    for (int line = 0; line < 15; ++line) {
      text += ' ';
      for (int column = 1; column <= 3; ++column)
        text += ' ' + BoardLine(line / 5 * 3 + column, line % 5);
      text += '\n';
    }
    return text;
  }

 private:
  std::string Paint(const std::string& text, absl::string_view style) const {
    return colour_ && !style.empty() ? absl::StrCat("\033[", style, "m", text, "\033[0m") : text;
  }

  static std::string StyleOf(char mark) { return mark == 'X' ? "1;31" : "1;36"; }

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

  std::string Marked(char mark, int board, int cell) const {
    return IsLast(board, cell) ? Paint({'[', mark, ']'}, StyleOf(mark) + ";7")
                               : Paint({' ', mark, ' '}, StyleOf(mark));
  }

  // One of a small board's five lines.
  std::string BoardLine(int board, int line) const {
    const v1::BoardState state =
        board <= game_.boards_size() ? game_.boards(board - 1) : v1::BOARD_STATE_OPEN;
    const char winner = state == v1::BOARD_STATE_X_WON   ? 'X'
                        : state == v1::BOARD_STATE_O_WON ? 'O'
                                                         : '\0';
    const bool playable = std::ranges::count(game_.legal_moves(), board, &v1::Move::board) > 0;
    const Frame& frame = Wins(board) ? kWinningFrame : playable ? kPlayableFrame : kQuietFrame;
    const auto border = [&](const char* left, const std::string& label, const char* right) {
      std::string half;
      for (size_t i = 0; i < (9 - label.size()) / 2; ++i) half += frame.across;
      return Paint(absl::StrCat(left, half, label.empty() ? frame.across : label, half, right),
                   frame.style);
    };
    if (line == 0) return border(frame.top_left, absl::StrCat(" ", board, " "), frame.top_right);
    if (line == 4) {
      const std::string label = winner ? absl::StrFormat(" %c won ", winner)
                                : state == v1::BOARD_STATE_DRAWN ? " drawn "
                                                                 : "";
      return border(frame.bottom_left, label, frame.bottom_right);
    }
    std::string text = Paint(frame.down, frame.style);
    for (int cell = line * 3 - 2; cell <= line * 3; ++cell) {
      const char mark = MarkAt(board, cell);
      if (winner && !IsLast(board, cell)) {
        text += Paint((winner == 'X' ? kLargeX : kLargeO)[cell - 1], StyleOf(winner));
      } else if (mark != '.') {
        text += Marked(mark, board, cell);
      } else {
        text += playable ? Paint(absl::StrCat(" ", cell, " "), kPlain) : Paint(" · ", kFaint);
      }
    }
    return text + Paint(frame.down, frame.style);
  }

  const v1::Game& game_;
  const bool colour_;
};

}  // namespace

std::string DrawGame(const v1::Game& game, bool colour) {
  const Painter painter(game, colour);
  std::string text =
      absl::StrCat("\n  ", Who(game, v1::MARK_X), " vs ", Who(game, v1::MARK_O), "\n",
                   game.variant() == v1::VARIANT_ULTIMATE ? painter.Ultimate()
                                                          : "\n" + painter.Classic() + "\n");
  if (game.has_last_move()) {
    // Counted from the record, since move numbers jump at a takeback.
    const int64_t moves = std::ranges::count(game.record(), ' ') + 1;
    absl::StrAppendFormat(&text, "Move %d: %c played %s.\n", moves, moves % 2 == 1 ? 'X' : 'O',
                          MoveText(game.last_move()));
  }
  return text;
}

std::string DrawClocks(const v1::Game& game, absl::Time now) {
  if (!game.has_turn_deadline()) return "";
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
  const auto face = [&](int64_t s) {
    return longest < 3600 ? absl::StrFormat("%02d:%02d", s / 60, s % 60)
                          : absl::StrFormat("%3d:%02d:%02d", s / 3600, s / 60 % 60, s % 60);
  };
  return absl::StrCat("[X ", face(seconds[0]), " | O ", face(seconds[1]), "] ");
}

}  // namespace tictactoe::cli
