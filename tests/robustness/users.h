// Threads that play and watch through every replica, and write down what happens.
#pragma once

#include <atomic>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "tests/robustness/history.h"
#include "tictactoe/client/client.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::testing {

class Users {
 public:
  Users(std::vector<std::string> addresses, uint64_t seed, bool with_players);

  int moves() const { return moves_; }
  // Lets the games under way end, and then reads them all back.
  History Finish();

 private:
  void PlayGame(Random& random);
  void PlayOut(const v1::CreateGameResponse& created, bool unattended, Random& random);
  void PlayRematch(const v1::CreateGameResponse& created, Random& random);
  void MakeACall(const v1::CreateGameResponse& created, v1::Game& game, Random& random);
  void Read(v1::Game& game);
  void WatchByLibrary(const v1::CreateGameResponse& created, Random random);
  void WatchByHand(const std::string& id, Random random);
  void ReadFeed(size_t reader, Random random);
  void LiveLives(const std::stop_token& stop);
  void HoldEvenings(const std::stop_token& stop);
  void ReadBack();
  void Note(const v1::Game& game, Moment start, const Act& act = {});
  void Fail(const absl::Status& status);

  const std::vector<std::string> addresses_;
  const std::string owner_ = client::NewSecret();
  client::Client client_;
  std::atomic<int> moves_ = 0;
  std::atomic<int> watching_ = 0;
  std::stop_source give_up_;
  std::mutex mutex_;
  History history_;
  std::list<std::future<void>> watchers_;
  std::vector<std::jthread> feed_readers_;
  std::vector<std::jthread> players_;
};

}  // namespace tictactoe::testing
