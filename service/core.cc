#include "service/core.h"

namespace tictactoe::service {

Core::Core(Loops& loops, Store& store, Metrics& metrics, const CoreOptions& options)
    : store(store),
      background(loops.Add()),
      hub(loops, options.max_watchers),
      pool(loops, options.search),
      heartbeat(background, store, options.poll_interval),
      referee(background.loop(), store, hub, heartbeat, options.referee),
      bots(background, pool, referee),
      scheduler(background, store, referee, bots, heartbeat, options.poll_interval),
      upkeep(background, store, referee, heartbeat,
             {options.poll_interval, options.feed_retention}),
      poller(background, store, hub, options.poll_interval),
      api({loops.clock(), store, hub, referee, pool, metrics}, options.api, options.poll_interval) {
  referee.AddListener([this](const Change& change) {
    if (change.after) scheduler.Notice(change.after);
  });
}

Task<> Core::Start() {
  co_await heartbeat.Start();
  scheduler.Start();
  upkeep.Start();
  poller.Start();
}

void Core::WindDown() {
  hub.Close();
  pool.Close();
  background.RequestStop();
}

Gauges Core::ReadGauges() const {
  return {.games = poller.totals().games,
          .bot_games = poller.totals().bot_games,
          .watchers = hub.watchers(),
          .store_up = StoreIsUp(),
          .store_queue_depth = store.queued(),
          .bot_queue_depth = pool.queued_bots(),
          .analysis_queue_depth = pool.analyses(),
          .scheduler_lag = scheduler.lag()};
}

}  // namespace tictactoe::service
