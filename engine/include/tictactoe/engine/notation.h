// Moves and games as text. Writing gives one form; reading takes what people type and save.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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
  // Empty if all was read. Otherwise it is safe to print, and gives the cause, with the move's
  // number and text if a move is at fault. `moves` then holds those before it.
  std::string error;
  // How the text says that the game ended, which may be before the board does.
  Outcome result = Outcome::kOpen;
  std::optional<Position> start = {};  // What `moves` follow, if that is not the empty board.
};

enum class Notation : uint8_t {
  kStandard,
  kRowColumn,  // CodinGame's: each move is a row and a column, counted from 0.
};

struct ReadOptions {
  // Either one that is not stated comes from the record's tags. The variant can also be inferred.
  std::optional<Variant> variant = {};
  std::optional<Tiebreak> tiebreak = {};
  Notation notation = Notation::kStandard;
  std::string position = {};  // If it is not empty, the moves follow this.
  bool names_flags = true;    // Whether an error may advise the programs' --notation and --variant.
};

// Reads and plays one game, in UTF-8 or, after a byte order mark, UTF-16. Moves are separated by
// white space, commas or semicolons, and may be numbered, or be UGI's squares. There may be `[Name
// "value"]` tags before them, a result after them, and `#` or `{}` comments anywhere. Annotations
// such as `?!`, and variations in parentheses, are skipped.
Record ReadRecord(std::string_view text, Rules rules);
// The same for a text that a person has given, which may also be a position, or start from the one
// in its Position tag.
Record ReadGame(std::string_view text, const ReadOptions& options);
// The same for a file of any number of games. It gives at least one, and stops after one that
// fails.
std::vector<Record> ReadGames(std::string_view text, const ReadOptions& options);

// A record with tags, a number for each move, and a result. `tags` come after Variant and Tiebreak.
std::string WriteGame(Rules rules, std::span<const Move> moves, Outcome result,
                      std::span<const std::pair<std::string, std::string>> tags);

// Each board's nine cells as x, o or '.', joined by '/'; the side to move; and in Ultimate the
// forced board or '-'.
std::string WritePosition(const Position& position);
// Refuses one that no game could reach, judging by its counts, its lines and its last move. A
// Tiebreak tag before it takes the place of `tiebreak`.
Record ReadPosition(std::string_view text, std::optional<Variant> variant, Tiebreak tiebreak);
// UGI's form: rows from the top with runs of empty cells as digits, the side, a count, and the last
// move or 0000.
Record ReadFen(std::string_view text, Tiebreak tiebreak);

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

// UGI's squares: "a1" at the bottom left to "i9". Letter case is free.
std::string WriteUgiMove(Move move);
std::optional<Move> ReadUgiMove(std::string_view text);

}  // namespace tictactoe
