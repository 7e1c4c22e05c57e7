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

// X has a forced win with 91, which takes some thought to prove. Four blunders came in its place.
inline const std::string kBeforeAForcedWin =
    "55 51 11 18 88 84 44 42 28 87 77 72 22 26 64 48 82 24 47 73 33 38 85 54 41 19 99 92 27 71 13 "
    "39";
// Early, so that no search of it ends in a proof, and too odd to be in the opening book.
inline const std::string kOutOfTheBook = "12 21 14 41 16 61 18 81 19 92";
inline const std::string kBlunders = " 96 69 95 57";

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
