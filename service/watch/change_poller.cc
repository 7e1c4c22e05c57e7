#include "service/watch/change_poller.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

// Loads share the connection, and wait for no more than this many.
constexpr size_t kIdsPerQuery = 1024;

// Those of `watched` that the store has at another version.
absl::StatusOr<std::vector<GameId>> FindChanged(SqlConnection& sql,
                                                std::span<const std::pair<GameId, int>> watched) {
  std::vector<GameId> ids;
  for (const auto& [id, version] : watched) ids.push_back(id);
  ASSIGN_OR_RETURN(const std::vector<int> versions, LoadVersions(sql, ids));
  std::vector<GameId> changed;
  std::vector<GameId> awaited;
  for (size_t i = 0; i < ids.size(); ++i) {
    if (versions[i] != watched[i].second) {
      changed.push_back(ids[i]);
    } else if (versions[i] == 0) {
      awaited.push_back(ids[i]);
    }
  }
  // A game that is awaited can come and go between two polls.
  ASSIGN_OR_RETURN(const std::vector<GameId> gone, FindTombstones(sql, awaited));
  changed.insert(changed.end(), gone.begin(), gone.end());
  return changed;
}

}  // namespace

Task<absl::Duration> ChangePoller::Poll(const Call& call) {
  // A server with a store of its own knows of every change, unless a commit failed and yet was
  // made.
  const int64_t failed_commits = store_.committer.failed_commits();
  if (!store_.shared && failed_commits == failed_commits_seen_) co_return poll_interval_;

  absl::Status status = co_await PollGames(call);
  if (status.ok()) status = co_await PollFeeds(call);
  if (status.ok()) failed_commits_seen_ = failed_commits;
  if (!status.ok() && last_poll_failed_ && !background_.stopping()) hub_.EndAll(status);
  last_poll_failed_ = !status.ok();
  co_return poll_interval_;
}

Task<absl::Status> ChangePoller::PollGames(const Call& call) {
  const std::vector<std::pair<GameId, int>> watched = hub_.Watched();
  for (size_t first = 0; first < watched.size(); first += kIdsPerQuery) {
    const auto find = [&](SqlConnection& sql) {
      return FindChanged(
          sql, std::span(watched).subspan(first, std::min(kIdsPerQuery, watched.size() - first)));
    };
    CO_ASSIGN_OR_RETURN(const std::vector<GameId> changed, co_await store_.reads.Query(call, find));
    for (const GameId& id : changed) Hint(id);
  }
  co_return absl::OkStatus();
}

Task<absl::Status> ChangePoller::PollFeeds(const Call& call) {
  const std::vector<FeedId> feeds = hub_.WatchedFeeds();
  std::map<FeedId, int64_t> places;
  for (size_t first = 0; first < feeds.size(); first += kIdsPerQuery) {
    const auto find = [&](SqlConnection& sql) {
      return FindLastPlaces(
          sql, std::span(feeds).subspan(first, std::min(kIdsPerQuery, feeds.size() - first)));
    };
    CO_ASSIGN_OR_RETURN(auto some, co_await store_.reads.Query(call, find));
    places.merge(some);
  }
  for (const FeedId& feed : feeds) {
    if (places[feed] != last_places_[feed]) hub_.WakeFeed(feed);
  }
  last_places_ = std::move(places);
  co_return absl::OkStatus();
}

void ChangePoller::Hint(const GameId& id) {
  hub_.WakeFeed(id);
  if (hub_.IsWatched(id) && !background_.stopping()) background_.Spawn(Reload(id));
}

Task<> ChangePoller::Reload(GameId id) {
  const Call call = background_.NewCall();
  const GamePtr known = hub_.Newest(id);
  const absl::StatusOr<GamePtr> game = co_await store_.reads.Load(call, id);
  if (game.ok()) {
    hub_.Publish(*game, known);
    co_return;
  }

  absl::Status why = game.status();
  if (absl::IsNotFound(why)) {
    // The removal must not overtake the versions before it.
    const auto tombstone = co_await store_.reads.LoadRemoved(call, id);
    if (!tombstone.ok()) why = tombstone.status();
    const GamePtr last =
        tombstone.ok() && *tombstone ? (*tombstone)->ForWatchers(call.arrival) : nullptr;
    if (last) hub_.Publish(last);
  }
  if (!background_.stopping()) hub_.End(id, why);
}

}  // namespace tictactoe::service
