// The whole service but for its database, its features and its transports, put together.
#pragma once

#include "service/api/api.h"
#include "service/api/directory.h"
#include "service/api/game_rpcs.h"
#include "service/api/shared_states.h"
#include "service/play/health.h"
#include "service/play/scheduler.h"
#include "service/play/upkeep.h"
#include "service/watch/change_poller.h"

namespace tictactoe::service {

struct CoreOptions {
  StoreOptions store;
  SearchPoolOptions search;
  ShareLimits shares;
  ApiOptions api;
  GameRpcOptions games;
  int64_t max_bot_games = 10'000;
  absl::Duration poll_interval = absl::Seconds(1);
  absl::Duration claim_after = absl::Minutes(1);
  std::function<GameId()> new_id = NewGameId;
};

// Its life, in order: construct it; attach the features; start the loops; Start; serve calls;
// WindDown; let the calls end; Join; stop the loops; destroy it.
struct Core {
  // Adds the loops that it needs, and starts nothing.
  Core(Loops& loops, const Database& database, Metrics& metrics, const CoreOptions& options);

  // Makes an object of a feature's, which lasts as long as the core.
  template <typename T>
  T& Make() {
    const auto object = std::make_shared<T>(*this);
    feature_objects.push_back(object);
    return *object;
  }

  // Begins the server's own work. Ends once it is known whether the store is up.
  Task<> Start();
  // Stops the server's own work, and ends watches and analyses. Commands still run.
  void WindDown();
  // Ends when the server's own work has.
  Task<> Join() { return background.Join(); }

  // Each part uses only those above it.
  const CoreOptions options;
  Loops& loops;
  Metrics& metrics;
  Store store;
  Background background;
  JobRunner jobs;
  Shares shares;
  SearchPool pool;
  Hub hub;
  Watches watches;
  ChangePoller poller;
  Notices notices;
  OutageDetector outages;
  PresenceKeeper presence;
  Roster roster;
  Health health;
  Recorder recorder;
  Referee referee;
  Bots bots;
  GameMaker maker;
  GameRemover remover;
  Scheduler scheduler;
  Upkeep upkeep;
  Directory directory;
  SharedStates states;
  GameRpcs game_rpcs;
  Api api;
  std::vector<std::shared_ptr<void>> feature_objects;
};

}  // namespace tictactoe::service
