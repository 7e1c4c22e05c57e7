// The opening book of Ultimate, which `tictactoe-book` computes for both tiebreaks.
#pragma once

#include <cstdint>
#include <optional>

#include "tictactoe/engine/search.h"

namespace tictactoe {

// As AnalyzeEveryMove would give it, but with no search. Nothing if the book lacks the position.
std::optional<Analysis> LookUpOpening(const Position& position);

// One of the moves that are about as good as the best, by `seed`.
std::optional<Move> ChooseOpeningMove(const Position& position, uint64_t seed);

}  // namespace tictactoe
