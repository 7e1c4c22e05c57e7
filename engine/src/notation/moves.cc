#include <algorithm>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe {
namespace {

constexpr std::string_view kWithinMove = ".-/:";

// A row of a board, by X's three bits and then O's.
constexpr auto kThreeCells = [] {
  std::array<std::array<char, 3>, 64> rows{};
  for (size_t marks = 0; marks < rows.size(); ++marks) {
    for (size_t cell = 0; cell < 3; ++cell) {
      rows[marks][cell] = '.';
      if (marks >> (3 + cell) & 1) rows[marks][cell] = Letter(Mark::kX);
      if (marks >> cell & 1) rows[marks][cell] = Letter(Mark::kO);
    }
  }
  return rows;
}();

bool IsOneToNine(char c) { return c >= '1' && c <= '9'; }

std::string List(Squares squares) {
  std::string list;
  for (const int number : Each(squares))
    list += (list.empty() ? "" : ", ") + std::to_string(number);
  return list;
}

}  // namespace

std::string WriteMove(Move move) { return std::to_string(move.board * 10 + move.cell); }

std::string WriteRecord(std::span<const Move> moves) {
  std::string record(3 * moves.size(), ' ');
  char* next = record.data();
  for (const Move move : moves) {
    if (next != record.data()) ++next;  // Past a space.
    if (move.board != 0) *next++ = static_cast<char>('0' + move.board);
    *next++ = static_cast<char>('0' + move.cell);
  }
  record.resize(next - record.data());
  return record;
}

std::vector<std::string> WriteRows(const Position& position) {
  const bool classic = position.rules().variant == Variant::kClassic;
  const size_t size = classic ? 3 : 9;
  std::vector<std::string> rows(size, std::string(size, '.'));
  for (const int board : Each(classic ? Square(0) : kAllSquares)) {
    const Place corner = PlaceOf(MoveAt(std::max(board, 1), 1));
    for (int row = 0; row < 3; ++row) {
      const auto three = [&](Mark mark) {
        return position.marks(mark, board) >> (1 + 3 * row) & 7;
      };
      const std::array<char, 3>& letters = kThreeCells[three(Mark::kX) << 3 | three(Mark::kO)];
      std::ranges::copy(letters, &rows[corner.row + row][corner.column]);
    }
  }
  return rows;
}

std::optional<Move> ReadMove(std::string_view text, Variant variant) {
  if (text.empty() || !IsOneToNine(text.front()) || !IsOneToNine(text.back())) return std::nullopt;
  if (variant == Variant::kClassic) {
    return text.size() == 1 ? std::optional(MoveAt(0, text[0] - '0')) : std::nullopt;
  }
  if (text.size() == 2 ||
      (text.size() == 3 && kWithinMove.find(text[1]) != std::string_view::npos)) {
    return MoveAt(text.front() - '0', text.back() - '0');
  }
  return std::nullopt;
}

std::optional<Move> ReadTypedMove(std::string_view line, Variant variant, int required_board) {
  std::string text;
  for (const Line& part : ReadLines(line)) text += part.text;
  std::erase(text, ' ');
  std::ranges::replace(text, ',', '.');
  if (text.size() == 1 && required_board != 0) text.insert(0, std::to_string(required_board));
  return ReadMove(text, variant);
}

std::string Explain(Illegal why, const Position& position, Move move) {
  const std::string board = std::to_string(move.board);
  const std::string where = position.required_board() != 0
                                ? "Play in board " + std::to_string(position.required_board()) + "."
                                : "Open boards: " + List(position.open_boards()) + ".";
  switch (why) {
    case Illegal::kOutOfRange:
      return position.rules().variant == Variant::kClassic
                 ? "A classic move is a cell from 1 to 9, with no board."
                 : "An Ultimate move is a board and a cell, each from 1 to 9, such as 53.";
    case Illegal::kGameOver:
      return "The game is over.";
    case Illegal::kBoardClosed:
      return "Board " + board + " is closed: " +
             (position.BoardOutcome(move.board) == Outcome::kDrawn  ? "it is full. "
              : position.BoardOutcome(move.board) == Outcome::kXWon ? "X won it. "
                                                                    : "O won it. ") +
             where;
    case Illegal::kWrongBoard:
      return "The last move did not send you to board " + board + ". " + where;
    case Illegal::kCellTaken:
      break;
  }
  return "Cell " + std::to_string(move.cell) + (move.board == 0 ? "" : " of board " + board) +
         " is taken by " + Letter(position.MarkAt(move.board, move.cell).value_or(Mark::kX)) +
         ". Free cells: " + List(position.free(move.board)) + ".";
}

std::string Quote(std::string_view text) {
  constexpr size_t kMaxShown = 24;
  constexpr std::string_view kHex = "0123456789ABCDEF";
  std::string quoted = "\"";
  for (const char c : text.substr(0, kMaxShown)) {
    if (c >= ' ' && c <= '~') {
      quoted += c;
    } else {
      quoted += {'\\', 'x', kHex[static_cast<uint8_t>(c) >> 4], kHex[c & 15]};
    }
  }
  return quoted + (text.size() > kMaxShown ? "...\"" : "\"");
}

std::string WriteUgiMove(Move move) {
  const Place place = PlaceOf(move);
  return {static_cast<char>('a' + place.column), static_cast<char>('9' - place.row)};
}

std::optional<Move> ReadUgiMove(std::string_view text) {
  if (text.size() != 2 || !IsOneToNine(text[1])) return std::nullopt;
  const int column = text[0] - (text[0] >= 'a' ? 'a' : 'A');
  if (column < 0 || column > 8) return std::nullopt;
  return MoveAt(Place{'9' - text[1], column});
}

}  // namespace tictactoe
