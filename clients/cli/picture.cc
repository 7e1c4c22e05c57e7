#include "clients/cli/picture.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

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

char LetterOf(v1::Mark mark) { return mark == v1::MARK_X ? 'X' : 'O'; }
v1::Mark Other(v1::Mark mark) { return mark == v1::MARK_X ? v1::MARK_O : v1::MARK_X; }
const v1::Player& PlayerOf(const v1::Game& game, v1::Mark mark) {
  return mark == v1::MARK_X ? game.x() : game.o();
}
absl::Duration Span(const google::protobuf::Duration& span) {
  return absl::Seconds(span.seconds()) + absl::Nanoseconds(span.nanos());
}
absl::Time Moment(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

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

std::string Ending(const v1::Game& game) {
  const std::string loser = Who(game, Other(game.winner()));
  const auto boards = [&](v1::BoardState state) {
    return std::ranges::count(game.boards(), state);
  };
  switch (game.end_reason()) {
    case v1::END_REASON_LINE:
      return absl::StrCat("Three in a line: ", game.boards().empty() ? "" : "boards ",
                          absl::StrJoin(game.winning_line(), "-"), ".");
    case v1::END_REASON_MOST_BOARDS:
      return absl::StrFormat("No move is left. X has %d boards and O has %d.",
                             boards(v1::BOARD_STATE_X_WON), boards(v1::BOARD_STATE_O_WON));
    case v1::END_REASON_RESIGNATION:
      return loser + " resigned.";
    case v1::END_REASON_TIMEOUT:
      return loser + " ran out of time.";
    default:
      return "No move is left.";
  }
}

}  // namespace

std::string Who(const v1::Game& game, v1::Mark mark) {
  const std::string letter(1, LetterOf(mark));
  const std::string& name = PlayerOf(game, mark).name();
  return name == letter ? letter : absl::StrCat(Printable(name), " (", letter, ")");
}

std::string MoveText(const v1::Move& move) { return WriteMove(MoveAt(move.board(), move.cell())); }

std::string DrawGame(const v1::Game& game, bool colour) {
  const Painter painter(game, colour);
  std::string text =
      absl::StrCat("\n  ", Who(game, v1::MARK_X), " vs ", Who(game, v1::MARK_O), "\n",
                   game.variant() == v1::VARIANT_ULTIMATE ? painter.Ultimate()
                                                          : "\n" + painter.Classic() + "\n");
  if (game.has_last_move()) {
    absl::StrAppendFormat(&text, "Move %d: %c played %s.\n", game.next_move_number() - 1,
                          game.next_move_number() % 2 == 0 ? 'X' : 'O', MoveText(game.last_move()));
  }
  return text;
}

std::string DescribeState(const v1::Game& game) {
  if (game.state() == v1::GAME_STATE_WAITING) return "Waiting for a player to join";
  if (game.state() == v1::GAME_STATE_IN_PROGRESS) {
    return absl::StrCat(
        Who(game, game.turn()), " to move",
        game.required_board() ? absl::StrCat(" in board ", game.required_board()) : "");
  }
  const bool drawn = game.winner() == v1::MARK_UNSPECIFIED;
  return Ending(game) + "\n" +
         (drawn ? "It is a draw" : Printable(PlayerOf(game, game.winner()).name()) + " wins");
}

std::string DrawClocks(const v1::Game& game, absl::Time now) {
  if (!game.has_turn_deadline()) return "";
  const absl::Duration per_move = game.time_control().has_per_move()
                                      ? Span(game.time_control().per_move())
                                      : absl::InfiniteDuration();
  std::array<int64_t, 2> seconds{};
  int64_t longest = 0;  // As the turn began, so that the width holds while the clock runs.
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    const v1::Player& player = PlayerOf(game, mark);
    const absl::Duration allowed =
        player.has_time_left() ? std::min(per_move, Span(player.time_left())) : per_move;
    const absl::Duration left =
        mark == game.turn() ? std::min(allowed, Moment(game.turn_deadline()) - now) : allowed;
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

std::string Summarize(const v1::Game& game) {
  const std::string state = game.state() == v1::GAME_STATE_WAITING ? "waiting"
                            : game.state() == v1::GAME_STATE_IN_PROGRESS
                                ? absl::StrFormat("%c to move", LetterOf(game.turn()))
                            : game.winner() == v1::MARK_UNSPECIFIED
                                ? "draw"
                                : absl::StrFormat("%c won", LetterOf(game.winner()));
  return absl::StrFormat("%s %-8s %-9s %s vs %s", Printable(game.id()),
                         game.variant() == v1::VARIANT_ULTIMATE ? "ultimate" : "classic", state,
                         Printable(game.x().name()), Printable(game.o().name()));
}

}  // namespace tictactoe::cli
