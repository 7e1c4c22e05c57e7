// The whole service but for its store and its transports, put together.
#pragma once

#include "service/api/api.h"
#include "service/base/background.h"
#include "service/play/bots.h"
#include "service/play/change_poller.h"
#include "service/play/scheduler.h"
#include "service/play/upkeep.h"

namespace tictactoe::service {

struct CoreOptions {
  RefereeOptions referee;
  SearchPoolOptions search;
  ApiOptions api;
  int64_t max_watchers = 200'000;
  absl::Duration poll_interval = absl::Seconds(1);
  absl::Duration feed_retention = absl::Hours(168);
};

// Its life, in order: construct it; start the loops; Start; serve calls; WindDown; let the calls
// end; Join; stop the loops; destroy it.
struct Core {
  // Adds the loops that it needs, and starts nothing.
  Core(Loops& loops, Store& store, Metrics& metrics, const CoreOptions& options);

  // Begins the server's own work. Ends once it is known whether the store can be written.
  Task<> Start();
  // Stops the server's own work, and ends watches and analyses. Commands still run.
  void WindDown();
  // Ends when the server's own work has.
  Task<> Join() { return background.Join(); }

  // Whether the store can be both read and written.
  bool StoreIsUp() const { return poller.store_is_readable() && heartbeat.writes_work(); }
  // Whether callers are as well served here as on any replica.
  bool DeservesTraffic() const { return poller.store_is_readable() && !heartbeat.fails_alone(); }
  Gauges ReadGauges() const;

  // Each part uses only those above it.
  Store& store;
  Background background;
  Hub hub;
  SearchPool pool;
  Heartbeat heartbeat;
  Referee referee;
  Bots bots;
  Scheduler scheduler;
  Upkeep upkeep;
  ChangePoller poller;
  Api api;
};

}  // namespace tictactoe::service
