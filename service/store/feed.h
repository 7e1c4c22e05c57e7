// Pages of an owner's feed, and the cursors that name places in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/store/database.h"

namespace tictactoe::service {

// Games from the page before, which need not be read again.
using GamesById = absl::flat_hash_map<GameId, GamePtr>;

struct FeedItem {
  FeedEntry entry;
  GamePtr game;  // At the entry's version or a later one. Null if it is damaged.
};

// A slow reader holds two pages, and no more.
inline constexpr int kFeedPageSize = 512;

// What follows `after`. A page that is not full reaches the end of the feed.
absl::StatusOr<std::vector<FeedItem>> ReadFeedPage(Database& database, const FeedId& feed,
                                                   const FeedMark& after,
                                                   const GamesById& known = {});

std::string WriteFeedCursor(const FeedMark& mark);
std::optional<FeedMark> ReadFeedCursor(const std::string& cursor);

}  // namespace tictactoe::service
