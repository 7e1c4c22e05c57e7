// The core on its real threads, with a wall clock that the test sets.
#pragma once

#include "tests/faults/faulty_database.h"
#include "tests/service/games.h"
#include "tests/service/replica.h"
#include "tests/support/process.h"

namespace tictactoe::service {

// A watch whose writes finish only when the test says so.
class Spectator {
 public:
  Spectator(Api& api, const GameId& id, int from_version) {
    request_.set_game_id(id.ToString());
    request_.set_from_version(from_version);
    end_ = Launch(exchange_.Run(api, call_));
    EXPECT_TRUE(testing::Eventually([&] { return writing_ != nullptr || HasEnded(); }));
  }

  // Finishes each write until the stream ends, and returns the reason or "OK".
  std::string ReadToEnd() {
    EXPECT_TRUE(testing::Eventually([&] {
      while (Rendezvous* write = writing_.exchange(nullptr)) write->Finish();
      return HasEnded();
    }));
    const absl::Status status = end_.get();
    return status.ok() ? "OK" : ReasonName(status);
  }

  std::vector<int> versions;

 private:
  bool HasEnded() const {
    return end_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  Task<absl::Status> Receive(Bytes bytes) {
    v1::WatchGameResponse message;
    EXPECT_TRUE(message.ParseFromString(*bytes));
    if (message.has_game()) versions.push_back(message.game().version());
    Rendezvous written;
    EXPECT_EQ(writing_.exchange(&written), nullptr);
    co_await written.Wait();
    co_return absl::OkStatus();
  }

  v1::WatchGameRequest request_;
  Call call_;
  LocalExchange exchange_{request_, std::bind_front(&Spectator::Receive, this)};
  std::atomic<Rendezvous*> writing_ = nullptr;
  std::future<absl::Status> end_;
};

class CoreTest : public ::testing::Test {
 protected:
  struct SetClock final : Clock {
    absl::Time Now() const override { return kStart + absl::Seconds(seconds.load()); }
    std::atomic<int64_t> seconds = 0;
  };

  CoreTest() { Start(); }
  ~CoreTest() override { Stop(); }

  void Start(bool in_memory = false, const testing::DatabaseFaults& faults = {}) {
    Stop();
    const Database database = OpenStore(in_memory ? "memory" : "sqlite:" + path_);
    replica_ = std::make_unique<Replica>(clock_, WithFaults(database, faults), metrics_, options_);
    core_ = &replica_->core;
    replica_->loops.Start();
    Launch(core_->Start()).get();
  }

  void Stop() {
    if (!replica_) return;
    core_->WindDown();
    Launch(core_->Join()).get();
    replica_.reset();
  }

  Call NewCall() const { return {.arrival = clock_.Now()}; }
  absl::StatusOr<GamePtr> TryCreate(const Settings& settings, const std::string& request_id = "") {
    return Launch(core_->maker.Create(NewCall(), settings, Owner("owner"), request_id)).get();
  }
  GamePtr Create(const Settings& settings, const std::string& request_id = "") {
    return TryCreate(settings, request_id).value();
  }
  absl::StatusOr<GamePtr> Do(const GamePtr& game, const Command& command) {
    return Launch(core_->referee.Run(NewCall(), game->id(), command)).get();
  }
  absl::StatusOr<GamePtr> Load(const GamePtr& game) {
    return Launch(core_->store.reads.Load(NewCall(), game->id())).get();
  }
  absl::Status Delete(const GamePtr& game) {
    return Launch(core_->remover.Delete(NewCall(), game->id(), Owner("owner").key())).get();
  }
  std::unique_ptr<Spectator> Watch(const GamePtr& game, int from_version) {
    return std::make_unique<Spectator>(core_->api, game->id(), from_version);
  }

  testing::Scratch folder_;
  std::string path_ = folder_ / "games.db";
  SetClock clock_;
  CoreOptions options_ = {.store = {.retention = {.stated = absl::Hours(1)}},
                          .games = {.heartbeat_interval = absl::Milliseconds(1)},
                          .poll_interval = absl::Milliseconds(2)};
  Metrics metrics_;
  std::unique_ptr<Replica> replica_;
  Core* core_ = nullptr;
};

}  // namespace tictactoe::service
