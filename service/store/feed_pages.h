// Pages of an owner's feed with their games, and the cursors that name places in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/store/feeds.h"

namespace tictactoe::service {

// Games from the page before, which need not be read again.
using GamesById = absl::flat_hash_map<GameId, GamePtr>;

struct FeedItem {
  FeedEntry entry;
  GamePtr game;  // At the entry's version or a later one. Null if it is damaged.
};

// Up to `limit` that follow `after`. A page that is not full reaches the end of the feed.
absl::StatusOr<std::vector<FeedItem>> ReadFeedPage(SqlConnection& sql, const FeedId& feed,
                                                   const FeedMark& after, int limit,
                                                   const Retention& retention,
                                                   const GamesById& known = {});

std::string WriteFeedCursor(const FeedMark& mark);
std::optional<FeedMark> ReadFeedCursor(const std::string& cursor);

}  // namespace tictactoe::service
