#include "service/play/lookout.h"

#include <algorithm>

namespace tictactoe::service {

Lookout::Lookout(Store& store, Hub& hub, absl::Duration poll_interval)
    : store_(store), hub_(hub), thread_([this, poll_interval](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        while (!stop.stop_requested()) {
          const absl::Status status = Poll();
          up_ = status.ok();
          if (!status.ok()) hub_.EndAll(status);
          std::condition_variable_any().wait_for(
              lock, stop, absl::ToChronoMicroseconds(poll_interval), [] { return false; });
        }
      }) {}

void Lookout::Stop() { thread_ = {}; }

void Lookout::Hint(const GameId& id) {
  if (!hub_.IsWatched(id)) return;
  store_.Load(id, [this, id](const absl::StatusOr<GamePtr>& game) {
    if (game.ok()) {
      hub_.Publish(*game);
    } else if (!absl::IsResourceExhausted(game.status())) {
      hub_.End(id, game.status());
    }
  });
}

absl::Status Lookout::Poll() {
  constexpr size_t kIdsPerQuery = 1024;
  ASSIGN_OR_RETURN(const Totals totals, store_.Await(Store::kReader, [](Database& database) {
    return database.Count();
  }));
  games_ = totals.games;
  bot_games_ = totals.bot_games;
  if (!store_.shared()) return absl::OkStatus();

  const std::vector<std::pair<GameId, int>> watched = hub_.Watched();
  for (size_t first = 0; first < watched.size(); first += kIdsPerQuery) {
    std::vector<GameId> ids;
    for (size_t i = first; i < std::min(first + kIdsPerQuery, watched.size()); ++i)
      ids.push_back(watched[i].first);
    ASSIGN_OR_RETURN(
        const std::vector<int> versions,
        store_.Await(Store::kReader, [&](Database& database) { return database.Versions(ids); }));
    for (size_t i = 0; i < ids.size(); ++i) {
      if (versions[i] != watched[first + i].second) Hint(ids[i]);
    }
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
