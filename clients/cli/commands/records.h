// Between a game on a server and a game as text.
#pragma once

#include <string>

#include "tictactoe/engine/notation.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

inline v1::Variant ToProto(Variant variant) {
  return variant == Variant::kUltimate ? v1::VARIANT_ULTIMATE : v1::VARIANT_CLASSIC;
}
inline v1::Tiebreak ToProto(Tiebreak tiebreak) {
  return tiebreak == Tiebreak::kNone ? v1::TIEBREAK_NONE : v1::TIEBREAK_MOST_BOARDS;
}
inline v1::Move ToProto(Move move) {
  v1::Move message;
  message.set_board(move.board);
  message.set_cell(move.cell);
  return message;
}
inline Move FromProto(const v1::Move& move) { return MoveAt(move.board(), move.cell()); }

// A game that was called off has no result.
Record RecordOf(const v1::Game& game);
// The board as it was after the first `moves` moves. Only what draws a board is filled in.
v1::Game GameAfter(const v1::Game& game, size_t moves);
// With tags, as `analyze` and `replay` read it.
std::string Export(const v1::Game& game);

}  // namespace tictactoe::cli
