#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "service/store/database.h"

namespace tictactoe::service {

// Connects, and makes the tables if they are missing. Any number of replicas may do so at once.
absl::StatusOr<Backend> OpenPostgres(const std::string& url, int writers);

// Tells the other replicas which games have changed, by NOTIFY. Hints can be lost, so they only
// save waiting for the next poll. They are sent apart from the commits, which NOTIFY would
// serialise.
class PostgresHints {
 public:
  explicit PostgresHints(const std::string& url);

  // Never blocks.
  void Send(const GameId& id);

 private:
  void Speak(const std::string& url, const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::set<GameId> unsent_;
  std::jthread speaker_;
};

// Starts a thread that calls `on_hint` for each hint that another process sends.
std::jthread ListenForHints(const std::string& url, std::function<void(const GameId&)> on_hint);

}  // namespace tictactoe::service
