// The tables `feeds` and `feed_entries`.
//
// A transaction that adds to a feed first locks that feed's row, and holds it until it commits. So
// places rise in the order of commits, and no reader can pass an entry that has yet to appear.
#pragma once

#include <map>

#include "service/jobs/jobs.h"
#include "service/store/games.h"

namespace tictactoe::service {

Schema FeedsSchema();

// Names an owner's feed. It has the form of a game's id, so that one hint can name either.
using FeedId = GameId;
FeedId FeedOf(const Verifier& owner);

// Names one entry of a feed. A restore can give its place to another entry, but that has another
// time.
struct FeedMark {
  int64_t place = 0;  // Rises in the order of commits, and may skip. 0 is before the first entry.
  int64_t time = 0;   // In Unix microseconds.

  friend bool operator==(const FeedMark&, const FeedMark&) = default;
};

// It holds no game, since a game's row, or else its tombstone, has every version.
struct FeedEntry {
  FeedMark mark;
  GameId game;
  int version = 0;  // 0 for the game's removal.
};

struct FeedEnds {
  FeedMark trimmed;  // The last entry that is no longer kept.
  FeedMark newest;
};

// What one transaction's changes write to their feeds.
class FeedWrites {
 public:
  explicit FeedWrites(std::span<const Change* const> changes);

  // Takes each feed's lock, and its places. These go before all else.
  SqlStatements TakePlaces() const;
  // Adds what must follow the change's own statement. Call it once for each change.
  void AddEntry(const Change& change, SqlStatements& writes);

 private:
  struct Feed {
    int64_t places_left = 0;
    std::optional<absl::Time> new_game_time;
  };

  std::map<FeedId, Feed> feeds_;  // In the one order in which all replicas lock them.
};

// Enters a damaged game's removal, if the feed has anything else about it. These go before all
// else.
SqlStatements EnterDamagedRemoval(const FeedId& feed, const GameId& id, absl::Time now);

// Up to `limit` entries that follow `after`, in order. CURSOR_EXPIRED unless `after` is an entry
// that is kept, or the last one trimmed.
absl::StatusOr<std::vector<FeedEntry>> ReadFeed(SqlConnection& sql, const FeedId& feed,
                                                const FeedMark& after, int limit);
absl::StatusOr<FeedEnds> FindFeedEnds(SqlConnection& sql, const FeedId& feed);
// A number for each feed that has a row, which changes whenever it gains an entry.
absl::StatusOr<std::map<FeedId, int64_t>> FindLastPlaces(SqlConnection& sql,
                                                         std::span<const FeedId> feeds);

// Removes about `limit` entries older than `before`, and with each, all before it in its feed.
// Gives whether there may be more.
absl::StatusOr<bool> TrimFeeds(SqlConnection& sql, absl::Time before, int limit);

// A feed's row outlasts its entries, so that the cursor of a quiet feed is known to have missed
// nothing. This job removes the row once its owner has no games, and it has no entries and no
// reader.
inline constexpr const char* kForgetFeed = "forget feed";
// Gives whether the row is gone.
absl::StatusOr<bool> ForgetFeed(SqlConnection& sql, const Job& job);
// Puts that off until `until`, for a reader. With `start`, a feed that has no row gets one, whose
// first cursor no later row can share.
absl::Status KeepFeed(SqlConnection& sql, const FeedId& feed, absl::Time until,
                      std::optional<absl::Time> start);

}  // namespace tictactoe::service
