// Wakes those who follow a game when it has a new version.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "service/game/game.h"

namespace tictactoe::service {

using SteadyTime = std::chrono::steady_clock::time_point;

// The hub calls these on its own thread with no lock held, and may still do so just after Remove.
// They must not block.
class Watcher {
 public:
  explicit Watcher(const GameId& id) : id_(id) {}
  virtual ~Watcher() = default;

  // Versions can be skipped, since each holds all those before it.
  virtual void OnGame(const GamePtr& game) = 0;
  virtual void OnEnd(const absl::Status& why) = 0;
  virtual void OnAlarm() = 0;

  const GameId& id() const { return id_; }

 private:
  friend class Hub;
  const GameId id_;
  SteadyTime alarm_;  // Guarded by the hub.
};

// It keeps only the newest version of each watched game, so a slow watcher queues nothing. Waking
// happens on the hub's thread, so a move's answer never waits for its watchers.
class Hub {
 public:
  explicit Hub(int64_t max_watchers);

  // Add first and then load the game: whatever the load misses is published afterwards.
  absl::Status Add(const std::shared_ptr<Watcher>& watcher);
  void Remove(Watcher& watcher);
  // Replaces the watcher's alarm. Does nothing after Remove.
  void SetAlarm(Watcher& watcher, SteadyTime time);

  // `game` must be durable. Returns the newest version known, which all its watchers can share.
  GamePtr Publish(GamePtr game);
  void End(const GameId& id, const absl::Status& why);
  void EndAll(const absl::Status& why);
  // Ends all with SHUTTING_DOWN, and takes no more.
  void Close();

  bool IsWatched(const GameId& id) const;
  // Each watched game, and the newest version published.
  std::vector<std::pair<GameId, int>> Watched() const;
  int64_t watchers() const;

 private:
  struct Topic {
    absl::flat_hash_map<Watcher*, std::shared_ptr<Watcher>> watchers;
    GamePtr newest;
    absl::Status end;
    bool queued = false;
  };

  void Queue(const GameId& id, Topic& topic);
  void Serve(const std::stop_token& stop);
  void Deliver(std::unique_lock<std::mutex>& lock);
  void Ring(std::unique_lock<std::mutex>& lock);

  const int64_t max_watchers_;
  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  absl::flat_hash_map<GameId, Topic> topics_;
  std::deque<GameId> changed_;
  std::set<std::pair<SteadyTime, Watcher*>> alarms_;
  int64_t watchers_ = 0;
  bool closed_ = false;
  std::jthread thread_;
};

}  // namespace tictactoe::service
