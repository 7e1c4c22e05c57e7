#include "service/app/core.h"

namespace tictactoe::service {

Core::Core(Loops& loops, const Database& database, Metrics& metrics, const CoreOptions& options)
    : options(options),
      loops(loops),
      metrics(metrics),
      store(loops, database, options.store),
      background(loops.Add()),
      jobs(background, store.committer.worker(0), metrics, options.poll_interval),
      shares(options.shares),
      pool(loops, options.search),
      hub(loops),
      watches(loops.clock(), store.reads, hub, shares.watchers),
      poller(background, store, hub, options.poll_interval),
      notices(loops.Add(), background, store, options.poll_interval),
      outages(background, store, options.poll_interval),
      presence({background, store, jobs, notices, outages}, options.claim_after, options.new_id()),
      health(background, store, outages, options.poll_interval),
      recorder(background.loop(), store, hub, notices),
      referee(store, recorder, outages, roster),
      bots(background, pool, referee, options.max_bot_games),
      maker({store, recorder, referee, outages, bots, roster}, options.new_id),
      remover(store, recorder, hub),
      scheduler({background, store, referee, remover, bots, outages}, options.poll_interval),
      upkeep({background, store, jobs, referee, remover, outages}, options.poll_interval,
             options.games.feed_retention),
      states({notices, shares.unsent_bytes, options.games.heartbeat_interval}, background,
             store.reads),
      game_rpcs({loops.clock(), store, hub, watches, referee, maker, remover, shares.unsent_bytes,
                 roster, presence, notices},
                options.games),
      api(loops.clock(), metrics, shares, options.api) {
  recorder.AddListener(std::bind_front(&Scheduler::Notice, &scheduler));
  api.AddService(game_rpcs.Handlers());
}

Task<> Core::Start() {
  co_await outages.Start();
  co_await health.Start();
  scheduler.Start();
  upkeep.Start();
  jobs.Start();
  poller.Start();
  notices.Start();
  presence.Start();
}

void Core::WindDown() {
  hub.Close();
  notices.Close();
  pool.Close();
  background.RequestStop();
}

Gauges Core::ReadGauges() const {
  return {.games = health.totals().games,
          .bot_games = health.totals().bot_games,
          .watchers = shares.watchers.used(),
          .store_up = health.store_is_up(),
          .store_queue_depth = store.queued(),
          .bot_queue_depth = bots.turns(),
          .analysis_queue_depth = shares.analyses.used(),
          .unsent_bytes = shares.unsent_bytes.used(),
          .scheduler_lag = scheduler.lag()};
}

}  // namespace tictactoe::service
