// Players and watchers in a World. They repeat each call until it is settled, as the contract asks,
// and write down what they see.
#pragma once

#include "tests/robustness/history.h"
#include "tests/simulation/world.h"

namespace tictactoe::testing {

class Crowd {
 public:
  explicit Crowd(World& world) : world_(world) {}

  // Plays a few games side by side to their ends, and then reads back what the store holds.
  service::Task<> Play();

  const History& history() const { return history_; }

 private:
  using Message = google::protobuf::Message;

  service::Task<> PlayGame(int number);
  service::Task<> PlayOut(v1::CreateGameResponse created, bool unattended);
  service::Task<> AskForRematch(std::string id, std::string token);
  service::Task<> CallUntilOver(v1::CreateGameResponse created);
  service::Task<v1::GetGameResponse> Read(std::string id);
  service::Task<> Watch(std::string id);
  service::Task<absl::Status> Receive(std::vector<Sight>& sights, service::Bytes bytes);
  service::Task<> ReadFeed();
  service::Task<> ReadBack();

  // Repeats the call until it gets an answer that repeating would not change.
  service::Task<absl::Status> Settle(const Message& request, Message& response);
  // A copy of a call that turns up late, with nobody waiting for it.
  service::Task<> SendLate(std::shared_ptr<Message> request, std::shared_ptr<Message> response);
  void Note(const v1::Game& game, Moment start, const Act& act = {});

  World& world_;
  service::TaskGroup late_copies_;
  bool play_is_over_ = false;
  History history_;
};

}  // namespace tictactoe::testing
