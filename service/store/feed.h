// Pages of an owner's feed, and the cursors that name places in it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "service/store/database.h"

namespace tictactoe::service {

struct FeedItem {
  FeedEntry entry;
  GamePtr game;  // At the entry's version or a later one. Null if it is damaged.
};

// A slow reader holds two pages, and no more.
inline constexpr int kFeedPageSize = 512;

// What follows `after`. A page that is not full reaches the end of the feed.
absl::StatusOr<std::vector<FeedItem>> ReadFeedPage(Database& database, const FeedId& feed,
                                                   const FeedMark& after);

std::string WriteFeedCursor(const FeedMark& mark);
std::optional<FeedMark> ReadFeedCursor(const std::string& cursor);

}  // namespace tictactoe::service
