// Moves and games as text. Writing gives one form; reading takes what people type and save.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tictactoe/engine/position.h"

namespace tictactoe {

inline constexpr size_t kMaxRecordBytes = size_t{1} << 20;

// "5" in classic, "53" in Ultimate.
std::string WriteMove(Move move);
// "1 3 4 8 7".
std::string WriteRecord(std::span<const Move> moves);
// 3 or 9 strings of X, O and '.', as the grid looks.
std::vector<std::string> WriteRows(const Position& position);

// Reads "5", or in Ultimate "53", "5.3", "5-3", "5/3" or "5:3". The move is in range, but may be
// illegal.
std::optional<Move> ReadMove(std::string_view text, Variant variant);

// Reads a line typed at a prompt. Also takes "5 3" and "5,3", and the cell alone if
// `required_board` is not 0.
std::optional<Move> ReadTypedMove(std::string_view line, Variant variant, int required_board);

struct Record {
  std::vector<Move> moves;
  Position position;  // After `moves`.
  // Empty if all was read. Otherwise it names the move's number, its text and the cause, is safe
  // to print, and `moves` holds those before it.
  std::string error;
};

// Reads and plays moves separated by white space, commas or semicolons, with `#` comments, in UTF-8
// or, after a byte order mark, UTF-16.
Record ReadRecord(std::string_view text, Rules rules);

// Says why a move is illegal and what to do instead: "Cell 5 is taken by X. Free cells: 1, 2, 9."
std::string Explain(Illegal why, const Position& position, Move move);

// `text` in quotes and cut short, with all but printable ASCII escaped.
std::string Quote(std::string_view text);

// Where a move of Ultimate is on the 9x9 grid, from 0 at the top left.
struct Place {
  int row;
  int column;
};

constexpr Place PlaceOf(Move move) {
  return {(move.board - 1) / 3 * 3 + (move.cell - 1) / 3,
          (move.board - 1) % 3 * 3 + (move.cell - 1) % 3};
}
constexpr Move MoveAt(Place place) {
  return MoveAt(place.row / 3 * 3 + place.column / 3 + 1, place.row % 3 * 3 + place.column % 3 + 1);
}

// UGI's squares: "a1" at the bottom left to "i9".
std::string WriteUgiMove(Move move);
std::optional<Move> ReadUgiMove(std::string_view text);

}  // namespace tictactoe
