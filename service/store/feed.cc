#include "service/store/feed.h"

#include <algorithm>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe::service {
namespace {

using GamesById = absl::flat_hash_map<GameId, GamePtr>;

absl::StatusOr<GamesById> LoadGamesOf(Database& database, const std::vector<FeedEntry>& entries) {
  GamesById games;
  std::vector<GameId> ids;
  for (const FeedEntry& entry : entries) {
    if (games.try_emplace(entry.game).second) ids.push_back(entry.game);
  }
  if (ids.empty()) return games;
  ASSIGN_OR_RETURN(std::vector<absl::StatusOr<GamePtr>> loaded, database.Load(ids));
  for (size_t i = 0; i < ids.size(); ++i) {
    absl::StatusOr<GamePtr>& game = loaded[i];
    if (absl::IsNotFound(game.status())) game = database.LoadRemoved(ids[i]);
    // Only a damaged game leaves a feed without leaving a tombstone.
    if (absl::IsNotFound(game.status()) || absl::IsDataLoss(game.status())) continue;
    ASSIGN_OR_RETURN(games[ids[i]], std::move(game));
  }
  return games;
}

}  // namespace

absl::StatusOr<std::vector<FeedItem>> ReadFeedPage(Database& database, const FeedId& feed,
                                                   const FeedMark& after) {
  ASSIGN_OR_RETURN(const std::vector<FeedEntry> entries,
                   database.ReadFeed(feed, after, kFeedPageSize));
  ASSIGN_OR_RETURN(GamesById games, LoadGamesOf(database, entries));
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
