// Positions as text.
#include <algorithm>

#include "src/notation/words.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe {
namespace {

constexpr const char* kClassicForm =
    "A classic position is its nine cells as x, o or '.', and then the side to move: ....x.... o";
constexpr const char* kUltimateForm =
    "A position is boards 1 to 9 joined by '/', each its nine cells as x, o or '.'; the side to "
    "move; "
    "and the forced board or '-'. After move 55 it is "
    "........./........./........./........./....x..../........./........./........./......... o 5";
constexpr const char* kFenForm =
    "A FEN is nine rows of nine cells, the side to move, a count, and the last move or 0000: "
    "9/9/9/9/4x4/9/9/9/9 O 0 e5";

// A position as it was written, before it is known to be possible.
struct Diagram {
  Rules rules;
  Position::Marks marks = {};
  Mark turn = Mark::kX;
  int required_board = 0;
};

std::optional<Mark> ReadMark(std::string_view text) {
  const std::string letter = Lowered(text);
  if (letter != "x" && letter != "o") return std::nullopt;
  return letter == "x" ? Mark::kX : Mark::kO;
}

// A grid closes at its first line, so any others must have come with the same move.
bool LinesMeet(Squares squares) {
  Squares shared = kAllSquares;
  for (const Squares line : kLines) {
    if ((squares & line) == line) shared &= line;
  }
  return shared != 0;
}

// Each of these gives the cause, or nothing.
std::string CheckGrid(const std::string& name, Squares x, Squares o) {
  if (HasLine(x) && HasLine(o)) return "Both sides have a line " + name + ".";
  if (LinesMeet(x) && LinesMeet(o)) return "";
  return "Play went on " + name + " after its first line.";
}

std::string CheckMarks(const Diagram& diagram) {
  int x = 0;
  int o = 0;
  for (int board = 0; board <= 9; ++board) {
    const auto [x_marks, o_marks] = diagram.marks[board];
    x += Count(x_marks);
    o += Count(o_marks);
    const std::string name = board == 0 ? "on the board" : "in board " + std::to_string(board);
    if (std::string cause = CheckGrid(name, x_marks, o_marks); !cause.empty()) return cause;
  }
  const std::string counts = "X has " + std::to_string(x) + " marks and O has " + std::to_string(o);
  if (x != o && x != o + 1) return counts + ", but X must have as many as O or one more.";
  if (diagram.turn == kMarks[x - o]) return "";
  return counts + ", so it is " + Letter(Opponent(diagram.turn)) + " to move.";
}

std::string CheckEnding(const Position& position) {
  const Mark mover = position.turn();
  const bool classic = position.rules().variant == Variant::kClassic;
  std::string cause =
      CheckGrid("among the boards", position.boards_won(Mark::kX), position.boards_won(Mark::kO));
  if (cause.empty() && HasLine(classic ? position.marks(mover, 0) : position.boards_won(mover))) {
    cause = std::string(1, Letter(mover)) + " has won, so the other side cannot have moved last.";
  }
  return cause;
}

std::string CheckLastMove(const Position& position, int required_board) {
  if (position.rules().variant == Variant::kClassic || position.over()) return "";
  const std::string board = std::to_string(required_board);
  if (position.required_board() != required_board) {
    return "Board " + board + " is closed, so it cannot be the forced one. Give - for a free move.";
  }
  const Mark last = Opponent(position.turn());
  Squares cells = 0;
  for (const int each : Each(kAllSquares)) cells |= position.marks(last, each);
  if (required_board != 0) {
    if (cells & Square(required_board)) return "";
    return std::string(1, Letter(last)) + " has no mark in a cell " + board +
           ", so cannot have forced board " + board + ".";
  }
  if (cells == 0 || (cells & ~position.open_boards()) != 0) return "";
  return std::string("No move of ") + Letter(last) +
         "'s can have led to a closed board, so one must be forced. Give its number.";
}

Record Build(const Diagram& diagram) {
  if (std::string cause = CheckMarks(diagram); !cause.empty()) return Refused(diagram.rules, cause);
  const Position position(diagram.rules, diagram.marks, diagram.required_board);
  if (std::string cause = CheckEnding(position); !cause.empty())
    return Refused(diagram.rules, cause);
  return {.position = position, .start = position};
}

bool ReadBoards(std::string_view text, Diagram& diagram) {
  const bool classic = diagram.rules.variant == Variant::kClassic;
  if (text.size() != (classic ? 9 : 89)) return false;
  for (size_t i = 0; i < text.size(); ++i) {
    const int cell = static_cast<int>(i % 10) + 1;
    if (const std::optional<Mark> mark = ReadMark(text.substr(i, 1)); mark && cell <= 9) {
      diagram.marks[classic ? 0 : i / 10 + 1][Index(*mark)] |= Square(cell);
    } else if (text[i] != (cell <= 9 ? '.' : '/')) {
      return false;
    }
  }
  return true;
}

bool ReadFenRows(std::string_view text, Diagram& diagram) {
  Place place = {0, 0};
  for (const char c : text) {
    const std::optional<Mark> mark = ReadMark({&c, 1});
    if (mark && place.column < 9) {
      const Move move = MoveAt(place);
      diagram.marks[move.board][Index(*mark)] |= Square(move.cell);
      ++place.column;
    } else if (c >= '1' && c <= '9' && place.column < 9) {
      place.column += c - '0';
    } else if (c == '/' && place.column == 9 && place.row < 8) {
      place = {place.row + 1, 0};
    } else {
      return false;
    }
  }
  return place.row == 8 && place.column == 9;
}

}  // namespace

std::string WritePosition(const Position& position) {
  const bool classic = position.rules().variant == Variant::kClassic;
  std::string text;
  for (const int board : Each(classic ? Square(0) : kAllSquares)) {
    for (const int cell : Each(kAllSquares)) {
      const std::optional<Mark> mark = position.MarkAt(board, cell);
      text += mark ? Letter(*mark) : '.';
    }
    text += classic || board == 9 ? ' ' : '/';
  }
  text += Letter(position.turn());
  if (!classic) {
    text += position.required_board() == 0 ? " -" : " " + std::to_string(position.required_board());
  }
  return Lowered(text);
}

Record ReadPosition(std::string_view text, std::optional<Variant> variant, Tiebreak tiebreak) {
  constexpr size_t kMaxBytes = 4096;
  const Words split = text.size() > kMaxBytes ? Words() : SplitWords(text);
  const std::vector<std::string>& words = split.words;
  const bool one_board = !words.empty() && words[0].size() <= 11;
  if (split.tag("tiebreak") == "most_boards") tiebreak = Tiebreak::kMostBoards;
  Diagram diagram = {
      {variant.value_or(one_board ? Variant::kClassic : Variant::kUltimate), tiebreak}};
  const bool classic = diagram.rules.variant == Variant::kClassic;
  const char* form = classic ? kClassicForm : kUltimateForm;
  if (words.size() != (classic ? 2 : 3) || !split.error.empty())
    return Refused(diagram.rules, form);
  const std::optional<Mark> turn = ReadMark(words[1]);
  if (!turn || !ReadBoards(words[0], diagram)) return Refused(diagram.rules, form);
  diagram.turn = *turn;
  if (!classic && words[2] != "-") {
    const std::optional<Move> number = ReadMove(words[2], Variant::kClassic);
    if (!number) return Refused(diagram.rules, form);
    diagram.required_board = number->cell;
  }

  Record record = Build(diagram);
  if (record.error.empty()) record.error = CheckLastMove(record.position, diagram.required_board);
  return record;
}

Record ReadFen(std::string_view text, Tiebreak tiebreak) {
  const std::vector<std::string> words = SplitWords(text).words;
  Diagram diagram = {{Variant::kUltimate, tiebreak}};
  if (words.size() != 4) return Refused(diagram.rules, kFenForm);
  const std::optional<Mark> turn = ReadMark(words[1]);
  const std::optional<Move> last = ReadUgiMove(words[3]);
  if (!turn || (!last && !words[3].starts_with('0')) || !ReadFenRows(words[0], diagram)) {
    return Refused(diagram.rules, kFenForm);
  }
  diagram.turn = *turn;
  diagram.required_board = last ? last->cell : 0;
  Record record = Build(diagram);
  if (record.error.empty()) return record;

  // In a FEN, O may have moved first. That is the same game with the letters exchanged.
  for (auto& [x, o] : diagram.marks) std::swap(x, o);
  diagram.turn = Opponent(diagram.turn);
  Record exchanged = Build(diagram);
  if (exchanged.error.empty()) return exchanged;
  return record;
}

}  // namespace tictactoe
