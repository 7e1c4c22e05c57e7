// The whole service but for gRPC, put together.
#pragma once

#include "absl/time/clock.h"
#include "service/play/lookout.h"
#include "service/play/referee.h"
#include "service/play/scheduler.h"

namespace tictactoe::service {

struct CoreOptions {
  StoreOptions store;
  int64_t max_watchers = 200'000;
  int64_t max_analyses = 32;
  int search_threads = 2;
  absl::Duration retention = absl::Hours(720);
  absl::Duration poll_interval = absl::Seconds(1);
  WallClock now = [] { return absl::FromUnixMicros(absl::ToUnixMicros(absl::Now())); };
  // Tells other replicas of a change made here. It must not block.
  std::function<void(const GameId&)> hint = [](const GameId&) {};
};

struct Core {
  Core(Backend backend, const CoreOptions& options)
      : store(std::move(backend), options.store),
        hub(options.max_watchers),
        pool(options.search_threads, options.max_analyses),
        referee(store, hub, options.now, options.retention,
                [this, hint = options.hint](const GameId& id, const GamePtr& game) {
                  if (game) scheduler.Notice(game);
                  // Nobody can be watching a game that has only just been made.
                  if (!game || game->version() > 1) hint(id);
                }),
        scheduler(store, referee, pool, options.now, options.poll_interval),
        lookout(store, hub, options.poll_interval) {}

  ~Core() {
    WindDown();
    store.Drain();
  }

  // Stops the server's own work, and ends watches and analyses. Commands still run.
  void WindDown() {
    hub.Close();
    pool.Close();
    scheduler.Stop();
    lookout.Stop();
  }

  Store store;
  Hub hub;
  SearchPool pool;
  Referee referee;
  Scheduler scheduler;
  Lookout lookout;
};

}  // namespace tictactoe::service
