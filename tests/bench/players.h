// Plays random games of Ultimate through a Generator, and checks each reply against the engine.
#pragma once

#include <deque>

#include "tests/bench/generator.h"
#include "tests/bench/samples.h"
#include "tictactoe/engine/walk.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::bench {

class Players {
 public:
  struct Table {
    v1::CreateGameResponse created;
    Position position;
    std::array<std::string, 2> player_tokens = {};  // Empty unless players sit here.
  };

  // Makes `games` games, and another whenever one ends. The floor's replies are not `checked`. With
  // a `feed_owner`, all the games go into that owner's feed. `timed` games have the server's
  // default kind of clock. With `player_tokens`, those players sit at the tables, two at each.
  Players(Generator& generator, int target, int games, bool checked = true,
          const std::string& feed_owner = "", bool timed = false,
          const std::vector<std::string>& player_tokens = {});

  // Keeps every game busy. Returns the moves a second; the time includes making new games.
  double Flood(double seconds);
  // Starts `rate` moves a second whatever the server does. Returns their latencies in
  // milliseconds, each counted from when the move was due.
  Samples Pace(double rate, double seconds);
  // Starts one move.
  void Move(const std::function<void()>& done = [] {});
  // Starts one in every game that is not busy.
  void MoveAll() {
    while (!idle_.empty()) Move();
  }
  // Waits for every reply.
  void Settle();

  // The game that the next move is in.
  const Table& next() const { return *idle_.front(); }
  int64_t moves() const { return moves_; }
  size_t mean_reply_bytes() const { return reply_bytes_ / moves_; }

 private:
  void Create(Table& table);

  Generator& generator_;
  const int target_;
  const bool checked_;
  const std::string feed_owner_;
  const bool timed_;
  Random random_{1};
  std::vector<Table> tables_;
  std::deque<Table*> idle_;
  v1::MakeMoveRequest request_;
  int64_t moves_ = 0;
  size_t reply_bytes_ = 0;
};

// The rate of `one` over that of `other`: the median of many short turns, since the machine's speed
// drifts by more than two builds differ.
double CompareRates(Players& one, Players& other, bool quick);

v1::WatchGameRequest WatchRequest(const std::string& id);

}  // namespace tictactoe::bench
