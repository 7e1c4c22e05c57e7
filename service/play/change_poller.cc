#include "service/play/change_poller.h"

#include <algorithm>

namespace tictactoe::service {

Task<> ChangePoller::Serve() {
  Alarm alarm(background_.loop());
  while (!background_.stopping()) {
    const Call call = background_.NewCall();
    const absl::Status status = co_await Poll(call);
    if (background_.stopping()) break;
    store_is_readable_ = status.ok();
    if (!status.ok()) hub_.EndAll(status);
    co_await alarm.Wait(background_.clock().After(poll_interval_), call.stop);
  }
}

Task<absl::Status> ChangePoller::Poll(const Call& call) {
  constexpr size_t kIdsPerQuery = 1024;
  const auto count = [](Database& database) { return database.Count(); };
  CO_ASSIGN_OR_RETURN(const Totals totals, co_await store_.reads.Look(call, count));
  games_ = totals.games;
  bot_games_ = totals.bot_games;

  // A server with a store of its own knows of every change, unless a commit failed and yet was
  // made.
  const int64_t failed_commits = store_.committer.failed_commits();
  if (!store_.shared && failed_commits == failed_commits_seen_) co_return absl::OkStatus();

  const std::vector<std::pair<GameId, int>> watched = hub_.Watched();
  for (size_t first = 0; first < watched.size(); first += kIdsPerQuery) {
    const std::span games =
        std::span(watched).subspan(first, std::min(kIdsPerQuery, watched.size() - first));
    std::vector<GameId> ids;
    for (const auto& [id, version] : games) ids.push_back(id);
    const auto read = [&ids](Database& database) { return database.Versions(ids); };
    CO_ASSIGN_OR_RETURN(const std::vector<int> versions, co_await store_.reads.Look(call, read));
    for (size_t i = 0; i < ids.size(); ++i) {
      if (versions[i] != games[i].second) Hint(ids[i]);
    }
  }
  failed_commits_seen_ = failed_commits;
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
    const absl::StatusOr<GamePtr> last = co_await store_.reads.LoadRemoved(call, id);
    if (last.ok()) hub_.Publish(*last);
    if (!last.ok()) why = last.status();
  }
  if (!background_.stopping()) hub_.End(id, why);
}

}  // namespace tictactoe::service
