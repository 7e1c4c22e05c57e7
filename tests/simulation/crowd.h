// Players and watchers in a World. They repeat each call until it is settled, as the contract asks,
// and write down what they see.
#pragma once

#include "tests/robustness/lives.h"
#include "tests/simulation/world.h"

namespace tictactoe::testing {

class Crowd final : private Stage {
 public:
  explicit Crowd(World& world) : world_(world) {}

  // Plays a few games side by side to their ends, and then reads back what the store holds.
  service::Task<> Play();

  // Has two players live their lives side by side.
  service::Task<> Live();
  // Has a club hold one evening.
  service::Task<> Meet();

  const History& history() const { return history_; }

 private:
  service::Task<> PlayGame(int number);
  service::Task<> PlayOut(v1::CreateGameResponse created, bool unattended);
  service::Task<> AskForRematch(std::string id, std::string token);
  service::Task<> CallUntilOver(v1::CreateGameResponse created);
  service::Task<v1::GetGameResponse> Read(std::string id);
  service::Task<> Watch(std::string id);
  service::Task<absl::Status> Receive(std::vector<Sight>& sights, service::Bytes bytes);
  service::Task<> ReadFeed();
  service::Task<> ReadBack();

  service::Task<absl::Status> Settle(const Message& request, Message& response) override;
  service::Task<> WatchPlayer(const std::string& token, const Listener& listener) override;
  service::Task<> Sleep(absl::Duration span) override { return world_.Sleep(span); }
  Moment now() const override { return world_.now(); }
  // A copy of a call that turns up late, with nobody waiting for it.
  service::Task<> SendLate(std::shared_ptr<Message> request, std::shared_ptr<Message> response);
  void Note(const v1::Game& game, Moment start, const Act& act = {});

  World& world_;
  service::TaskGroup late_copies_;
  bool play_is_over_ = false;
  History history_;
};

}  // namespace tictactoe::testing
