// The feeds of the memory store, which holds the lock. Each method is as Database describes it.
#pragma once

#include <algorithm>
#include <deque>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "service/store/database.h"

namespace tictactoe::service {

class MemoryFeeds {
 public:
  void Append(const Change& change, absl::Time time) {
    const FeedId id = FeedOf(change.game().setup().owner);
    Feed& feed = feeds_[id];
    const FeedMark mark = {feed.Ends().newest.place + 1, absl::ToUnixMicros(time)};
    if (feed.entries.empty()) oldest_.emplace(mark.time, id);
    feed.entries.push_back({mark, change.id(), change.after ? change.after->version() : 0});
  }

  absl::StatusOr<std::vector<FeedEntry>> Read(const FeedId& id, const FeedMark& after,
                                              int limit) const {
    const Feed& feed = Find(id);
    // Places here never skip.
    const int64_t passed = after.place - feed.trimmed.place;
    if (passed < 0 || passed > std::ssize(feed.entries)) return CursorExpired();
    if (after != (passed == 0 ? feed.trimmed : feed.entries[passed - 1].mark)) {
      return CursorExpired();
    }
    const auto first = feed.entries.begin() + passed;
    return std::vector(first, first + std::min<int64_t>(limit, feed.entries.end() - first));
  }

  FeedEnds Ends(const FeedId& id) const { return Find(id).Ends(); }

  // Gives the entries that it has removed.
  std::vector<FeedEntry> Trim(absl::Time before, int limit) {
    std::vector<FeedEntry> trimmed;
    while (std::ssize(trimmed) < limit && !oldest_.empty()) {
      const auto [time, id] = *oldest_.begin();
      if (time >= absl::ToUnixMicros(before)) break;
      oldest_.erase(oldest_.begin());
      Feed& feed = feeds_[id];
      feed.trimmed = trimmed.emplace_back(feed.entries.front()).mark;
      feed.entries.pop_front();
      if (!feed.entries.empty()) oldest_.emplace(feed.entries.front().mark.time, id);
    }
    return trimmed;
  }

 private:
  struct Feed {
    FeedEnds Ends() const { return {trimmed, entries.empty() ? trimmed : entries.back().mark}; }

    FeedMark trimmed;
    std::deque<FeedEntry> entries;
  };

  const Feed& Find(const FeedId& id) const {
    const auto found = feeds_.find(id);
    return found == feeds_.end() ? unused_ : found->second;
  }

  const Feed unused_;
  absl::flat_hash_map<FeedId, Feed> feeds_;
  absl::btree_set<std::pair<int64_t, FeedId>> oldest_;  // The time of each feed's first entry.
};

}  // namespace tictactoe::service
