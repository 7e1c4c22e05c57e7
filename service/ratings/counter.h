// Counts each rated game once. Each side counts by itself, against the opponent's rating as the
// game began, so it needs nothing of an opponent who has since played on or been erased.
#pragma once

#include "service/jobs/jobs.h"
#include "service/ratings/tables.h"
#include "service/watch/notices.h"

namespace tictactoe::service {

// Its key is the game's id.
inline constexpr const char* kRatingJob = "rating";

bool EndsARatedGame(const Change& change);
// Puts down the result of a rated game as it ends, and leaves the job that counts it.
void AddRatingRiders(Change& change);

class RatingCounter {
 public:
  RatingCounter(Store& store, Notices& notices, const Directory& directory)
      : store_(store), notices_(notices), directory_(directory) {}

  // As a JobRunner::Handler.
  Task<absl::StatusOr<absl::Time>> Run(const Call& call, const Job& job);

 private:
  // Tries to count the sides that have yet to count, and gives the topics of their players.
  absl::StatusOr<std::vector<TopicId>> Count(SqlConnection& sql, const std::string& game) const;

  Store& store_;
  Notices& notices_;
  const Directory& directory_;
};

}  // namespace tictactoe::service
