// The table `puzzle_tries`, with each player's first try at each puzzle, and `puzzle_ratings`, with
// the ratings that those have given to players and to puzzles.
#pragma once

#include "service/api/directory.h"
#include "service/puzzles/collection.h"
#include "service/store/schema.h"

namespace tictactoe::service {

Schema PuzzlesSchema();

inline constexpr const char* kTriesTable = "puzzle_tries";

absl::StatusOr<double> FindRatingOfPuzzle(SqlConnection& sql, const Puzzle& puzzle);
absl::StatusOr<double> FindRatingOfSolver(SqlConnection& sql, const PlayerId& player);
// Only of those that have been tried.
absl::StatusOr<PuzzleRatings> FindRatingsOfPuzzles(SqlConnection& sql);
absl::StatusOr<PuzzleIds> FindTried(SqlConnection& sql, const PlayerId& player);

// Rates the try, unless the player has had one or is being erased. Gives what their first try did
// to their rating.
absl::StatusOr<double> CountTry(SqlConnection& sql, const Directory& directory,
                                const PlayerId& player, const Puzzle& puzzle, bool solved);

SqlStatements ForgetSolver(const PlayerId& player);

}  // namespace tictactoe::service
