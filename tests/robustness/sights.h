#pragma once

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "tests/robustness/history.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::testing {

inline Sight SightOf(const v1::Game& game) {
  Sight sight = {.version = game.version(), .finished = game.state() == v1::GAME_STATE_FINISHED};
  for (const absl::string_view word : absl::StrSplit(game.record(), ' ')) {
    if (int move = 0; absl::SimpleAtoi(word, &move)) sight.moves.push_back(move);
  }
  return sight;
}

}  // namespace tictactoe::testing
