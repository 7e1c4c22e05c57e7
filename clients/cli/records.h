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

// A game that was called off has no result.
Record RecordOf(const v1::Game& game);
// With tags, as `analyze` and `replay` read it.
std::string Export(const v1::Game& game);

}  // namespace tictactoe::cli
