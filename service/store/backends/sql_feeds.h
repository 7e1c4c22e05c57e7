// The feeds, in SQL.
//
// A transaction that adds to a feed first locks that feed's row, and holds it until it commits. So
// places rise in the order of commits, and no reader can pass an entry that has yet to appear.
#pragma once

#include "service/store/backends/sql_commit.h"

namespace tictactoe::service {

// The statements that enter a batch's changes in their feeds, each only if its change is made.
struct FeedStatements {
  FeedStatements(std::span<const Change> changes, Locks locks);

  std::vector<SqlStatement> counters;     // To run first.
  std::vector<SqlStatement> before_rows;  // To run before the games' rows are changed.
  std::vector<SqlStatement> after_rows;
  // For each change in a feed, how many of the places that its transaction takes come after its
  // own.
  std::vector<int64_t> places_after;
};

// The condition that a change has been entered. Parameter `first` is its feed, and the next is its
// `places_after`.
std::string WasEntered(int first);

// Enters a damaged game's removal, if the feed has anything else about it. To run first.
std::vector<SqlStatement> DamagedRemovalStatements(const FeedId& feed, const GameId& id,
                                                   absl::Time now);

// Each of these is as Database describes it.
namespace sql_feeds {
absl::StatusOr<std::vector<FeedEntry>> Read(SqlConnection& connection, const FeedId& feed,
                                            const FeedMark& after, int limit);
absl::StatusOr<FeedEnds> FindEnds(SqlConnection& connection, const FeedId& feed);
absl::StatusOr<bool> Trim(SqlConnection& connection, absl::Time before, int limit);
}  // namespace sql_feeds

}  // namespace tictactoe::service
