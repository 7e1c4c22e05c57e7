#include "service/app/core.h"

namespace tictactoe::service {
namespace {

void AddGauges(const Core& core) {
  const auto add = [&](const std::string& name, const std::string& help, auto read) {
    core.metrics.NewGauge(name, help, {}, [read] { return static_cast<double>(read()); });
  };
  add("games", "Games stored, by all replicas.", [&core] { return core.health.totals().games; });
  add("bot_games", "Unfinished games with a bot, on all replicas.",
      [&core] { return core.health.totals().bot_games; });
  add("watchers", "Open watches, and calls that wait for a bot.",
      [&core] { return core.shares.watchers.used(); });
  add("store_up", "1 if this replica can read and write the store.",
      [&core] { return core.health.store_is_up(); });
  add("store_queue_depth", "Reads and writes waiting for the store or under way.",
      [&core] { return core.store.queued(); });
  add("bot_queue_depth", "Bots thinking or waiting to.", [&core] { return core.bots.turns(); });
  add("analysis_queue_depth", "Analyses waiting or running.",
      [&core] { return core.shares.analyses.used(); });
  add("unsent_bytes", "Memory held for replies that their callers have yet to take.",
      [&core] { return core.shares.unsent_bytes.used(); });
  add("scheduler_lag_seconds", "How overdue the oldest bot move or timeout was at the last poll.",
      [&core] { return absl::ToDoubleSeconds(core.scheduler.lag()); });
}

}  // namespace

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
  AddGauges(*this);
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

}  // namespace tictactoe::service
