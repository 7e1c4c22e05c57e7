// Games that tests start from, found by seeded random play.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe::testing {

inline constexpr Rules kClassic = {Variant::kClassic, Tiebreak::kNone};
inline constexpr Rules kUltimate = {Variant::kUltimate, Tiebreak::kNone};
inline constexpr Rules kMostBoards = {Variant::kUltimate, Tiebreak::kMostBoards};

// X has won board 1 with cell 1, which would send O there.
inline constexpr const char* kBoardOneJustWon = "12 21 13 31 11";

// The first game, from `seed` on, to reach a position that is `wanted`.
inline Record FindRecord(Rules rules, const std::function<bool(const Position&)>& wanted,
                         uint64_t seed = 1) {
  for (Random random(seed);;) {
    Record record = {{}, Position(rules), ""};
    while (!record.position.over()) {
      record.position.Play(record.moves.emplace_back(RandomMove(record.position, random)));
      if (wanted(record.position)) return record;
    }
  }
}

}  // namespace tictactoe::testing
