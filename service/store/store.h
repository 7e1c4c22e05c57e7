// The games, for callers that must not block: queues in front of a backend's connections.
#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <vector>

#include "service/store/database.h"
#include "service/store/recent_games.h"

namespace tictactoe::service {

template <typename T>
using Done = std::function<void(absl::StatusOr<T>)>;

struct StoreOptions {
  int64_t max_games = 100'000'000;
  int64_t max_bot_games = 10'000;
  int64_t max_queued = 10'000;
  std::function<void(size_t writes, absl::Duration took)> on_commit = [](size_t, absl::Duration) {};
  std::function<void(const absl::Status& cause)> on_failure = [](const absl::Status&) {};
};

// Each connection has a thread, which serves at once all that queued while it was busy. So commits
// share a sync under load, and wait for nothing when idle.
//
// A `done` runs once, on one of the store's threads or before the call returns. It must not block.
class Store {
 public:
  Store(Backend backend, StoreOptions options);
  // Finishes all that is queued.
  ~Store();

  void Load(const GameId& id, Done<GamePtr> done);

  // Gives true once the write is durable, and false for a conflict. After STORE_UNAVAILABLE the
  // write may or may not have been made.
  void Commit(Write write, Done<bool> done);

  // Runs a query where it cannot hold up a move.
  template <typename T>
  void Query(std::function<absl::StatusOr<T>(Database&)> query, Done<T> done) {
    if (absl::Status room = CheckRoom(kReader); !room.ok()) return done(std::move(room));
    ++queries_;
    Enqueue(kReader, [this, query = std::move(query), done = std::move(done)](Database& database) {
      done(ForCaller(query(database)));
      --queries_;
    });
  }

  // For the server's own upkeep: blocks, and is never turned away.
  enum Connection : uint8_t { kReader, kWriter };
  template <typename Function>
  auto Await(Connection connection, Function function) {
    using Result = decltype(function(std::declval<Database&>()));
    const auto result = std::make_shared<std::promise<Result>>();
    Enqueue(connection,
            [&, result](Database& database) { result->set_value(ForCaller(function(database))); });
    return result->get_future().get();
  }

  // Blocks until nothing is queued or running.
  void Drain();

  bool shared() const { return shared_; }
  int64_t queued() const { return queued_; }

 private:
  class Lane;

  template <typename T>
  absl::StatusOr<T> ForCaller(absl::StatusOr<T> result) const {
    return result.ok() ? std::move(result) : Report(result.status());
  }
  // Keeps a backend's error for the operator, and gives the caller STORE_UNAVAILABLE.
  absl::Status Report(const absl::Status& cause) const;

  absl::StatusOr<std::vector<bool>> CommitTo(Database& database,
                                             std::span<const Write> writes) const;
  absl::Status CheckRoom(Connection connection) const;
  void Enqueue(Connection connection, std::function<void(Database&)> job);
  void Dequeue(size_t served);
  Lane& LaneOf(const GameId& id);

  const StoreOptions options_;
  const bool shared_;
  Database* const
      instant_;  // If set, moves skip the queues: a change of thread would cost the most.
  // Games as last written, kept only if no other server can write. A game is out of it during its
  // commit, so it never holds an older version than the database does.
  RecentGames recent_;
  std::atomic<int64_t> queued_ = 0;
  std::atomic<int64_t> queries_ = 0;  // Among those. They have room of their own, apart from moves.
  std::vector<std::unique_ptr<Lane>> writers_;
  std::unique_ptr<Lane> reader_;
};

}  // namespace tictactoe::service
