// One game that `tictactoe bot` is playing, with an engine and a thread of its own. An engine that
// fails is started again.
#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "clients/cli/secrets/player.h"
#include "clients/cli/session/server_clock.h"
#include "clients/cli/ugi/engine_player.h"

namespace tictactoe::cli {

class EngineTable {
 public:
  struct Host {
    client::Client& client;
    Player player;
    std::string command;
    absl::Duration most_time;                     // For a move, or zero.
    std::function<void(const std::string&)> say;  // Any table's thread may run it.
  };

  EngineTable(const Host& host, const std::string& game_id);

  // Whether the game is over, or cannot be followed for now.
  bool is_done() const { return done_; }

 private:
  absl::Status Play(const std::string& game_id, const std::stop_token& stop);
  // Does what the game now asks for. Gives the engine's failure, or the server's.
  absl::Status Act(client::Client& client);

  const Host& host_;
  v1::Game game_;
  v1::Mark mark_ = v1::MARK_X;
  ServerClock clock_;
  std::unique_ptr<EnginePlayer> engine_;
  std::atomic<bool> done_ = false;
  std::jthread thread_;  // It comes last, so that it ends first.
};

}  // namespace tictactoe::cli
