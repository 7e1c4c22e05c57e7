// Follows this terminal's player on another thread, and keeps the newest word of them.
#pragma once

#include <atomic>
#include <optional>
#include <thread>

#include "clients/cli/secrets/player.h"
#include "clients/cli/session/connection.h"
#include "clients/cli/session/inbox.h"

namespace tictactoe::cli {

class PlayerWatch {
 public:
  explicit PlayerWatch(Connection& connection) : connection_(connection) {}

  // Begins, or begins again, if a player's token is saved that is not being followed.
  void Follow() {
    v1::WatchPlayerRequest request;
    request.set_player_token(SavedPlayerToken(connection_.server()));
    if (request.player_token().empty() || following_.exchange(true)) return;
    thread_ = std::jthread([this, request](const std::stop_token& stop) {
      const auto keep = std::bind_front(&PlayerWatch::Keep, this);
      if (absl::IsPermissionDenied(connection_.client().WatchPlayer(request, keep, stop))) Keep({});
      following_ = false;
    });
  }

  // Nothing if there is no news. A state with no profile says that the token is nobody's.
  std::optional<v1::WatchPlayerResponse> Take() {
    const std::scoped_lock lock(mutex_);
    bell_.RunOne();
    return std::exchange(news_, std::nullopt);
  }

  // Polls as readable while there is news.
  int descriptor() const { return bell_.descriptor(); }

 private:
  void Keep(const v1::WatchPlayerResponse& state) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(news_, state)) bell_.Post([] {});
  }

  Connection& connection_;
  std::mutex mutex_;
  std::optional<v1::WatchPlayerResponse> news_;
  Inbox bell_;
  std::atomic<bool> following_ = false;
  std::jthread thread_;  // It comes last, so that it ends first.
};

}  // namespace tictactoe::cli
