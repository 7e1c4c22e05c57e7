#include "service/store/feed_pages.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "service/store/tombstones.h"

namespace tictactoe::service {
namespace {

// Whether `game` has the very event that `entry` was written for, and not another from before a
// restore. An event that is dated otherwise than its entry only costs a read.
bool Holds(const Game& game, const FeedEntry& entry) {
  return entry.version >= 1 && entry.version <= game.version() &&
         absl::ToUnixMicros(game.events()[entry.version - 1].time) == entry.mark.time;
}

absl::StatusOr<GamesById> LoadGamesOf(SqlConnection& sql, const std::vector<FeedEntry>& entries,
                                      const Retention& retention, const GamesById& known) {
  GamesById games;
  for (const FeedEntry& entry : entries) {
    const auto [game, is_first] = games.try_emplace(entry.game);
    if (is_first && known.contains(entry.game)) game->second = known.at(entry.game);
    if (game->second && !Holds(*game->second, entry)) game->second = nullptr;
  }
  std::vector<GameId> ids;
  for (const FeedEntry& entry : entries) {
    if (!games[entry.game]) ids.push_back(entry.game);
  }
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  if (ids.empty()) return games;
  ASSIGN_OR_RETURN(std::vector<absl::StatusOr<GamePtr>> loaded, LoadGames(sql, ids, retention));
  for (size_t i = 0; i < ids.size(); ++i) {
    absl::StatusOr<GamePtr>& game = loaded[i];
    if (absl::IsNotFound(game.status())) {
      // Only a damaged game leaves a feed without leaving a tombstone.
      ASSIGN_OR_RETURN(const std::optional<Tombstone> tombstone, LoadTombstone(sql, ids[i]));
      game = tombstone ? tombstone->game : nullptr;
    }
    if (absl::IsDataLoss(game.status())) continue;
    ASSIGN_OR_RETURN(games[ids[i]], std::move(game));
  }
  return games;
}

}  // namespace

absl::StatusOr<std::vector<FeedItem>> ReadFeedPage(SqlConnection& sql, const FeedId& feed,
                                                   const FeedMark& after, int limit,
                                                   const Retention& retention,
                                                   const GamesById& known) {
  ASSIGN_OR_RETURN(const std::vector<FeedEntry> entries, ReadFeed(sql, feed, after, limit));
  ASSIGN_OR_RETURN(GamesById games, LoadGamesOf(sql, entries, retention, known));
  std::vector<FeedItem> items;
  items.reserve(entries.size());
  for (const FeedEntry& entry : entries) {
    const GamePtr& game = games[entry.game];
    const bool has_version = game && entry.version >= 0 && entry.version <= game->version();
    items.push_back({entry, has_version ? game : nullptr});
  }
  return items;
}

std::string WriteFeedCursor(const FeedMark& mark) {
  return absl::StrCat("f", absl::Hex(mark.place), "-", absl::Hex(mark.time));
}

std::optional<FeedMark> ReadFeedCursor(const std::string& cursor) {
  if (cursor.empty()) return std::nullopt;
  const std::pair<std::string, std::string> parts = absl::StrSplit(cursor.substr(1), '-');
  FeedMark mark;
  const bool read = absl::SimpleHexAtoi(parts.first, &mark.place) &&
                    absl::SimpleHexAtoi(parts.second, &mark.time);
  if (!read || WriteFeedCursor(mark) != cursor) return std::nullopt;
  return mark;
}

}  // namespace tictactoe::service
