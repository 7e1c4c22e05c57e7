// Follows a stream of state on another thread, and keeps the newest word of it.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "clients/cli/session/connection.h"
#include "clients/cli/session/inbox.h"

namespace tictactoe::cli {

template <typename Request, typename State>
class StateWatch {
 public:
  using Listener = std::function<void(const State&)>;
  using Method = absl::Status (client::Client::*)(const Request&, const Listener&,
                                                  const std::stop_token&);

  StateWatch(client::Client& client, Method method) : client_(client), method_(method) {}

  // Begins, or begins again if the stream has failed.
  void Follow(const Request& request) {
    if (following_.exchange(true)) return;
    thread_ = std::jthread([this, request](const std::stop_token& stop) {
      const absl::Status end =
          (client_.*method_)(request, std::bind_front(&StateWatch::Keep, this), stop);
      following_ = false;
      Keep(end);
    });
  }

  // Nothing if there is no news. A failure is the last news until the next Follow.
  std::optional<absl::StatusOr<State>> Take() {
    const std::scoped_lock lock(mutex_);
    bell_.RunOne();
    return std::exchange(news_, std::nullopt);
  }

  // Blocks until there is news.
  absl::StatusOr<State> Await() {
    while (true) {
      if (std::optional<absl::StatusOr<State>> news = Take()) return *std::move(news);
      AwaitAny({descriptor()}, absl::Minutes(1));
    }
  }

  // Polls as readable while there is news.
  int descriptor() const { return bell_.descriptor(); }

 private:
  void Keep(absl::StatusOr<State> state) {
    const std::scoped_lock lock(mutex_);
    if (!std::exchange(news_, std::move(state))) bell_.Post([] {});
  }

  client::Client& client_;
  const Method method_;
  std::mutex mutex_;
  std::optional<absl::StatusOr<State>> news_;
  Inbox bell_;
  std::atomic<bool> following_ = false;
  std::jthread thread_;  // It comes last, so that it ends first.
};

struct PlayerWatch : StateWatch<v1::WatchPlayerRequest, v1::WatchPlayerResponse> {
  explicit PlayerWatch(client::Client& client) : StateWatch(client, &client::Client::WatchPlayer) {}

  // With no token, it does nothing.
  void FollowToken(const std::string& token) {
    v1::WatchPlayerRequest request;
    request.set_player_token(token);
    if (!token.empty()) Follow(request);
  }
};

struct LobbyWatch : StateWatch<v1::WatchLobbyRequest, v1::WatchLobbyResponse> {
  LobbyWatch(client::Client& client, const std::string& room)
      : StateWatch(client, &client::Client::WatchLobby) {
    v1::WatchLobbyRequest request;
    request.set_room(room);
    Follow(request);
  }
};

}  // namespace tictactoe::cli
