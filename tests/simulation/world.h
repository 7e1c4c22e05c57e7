// Replicas, their database and time itself, on one thread and all decided by one seed.
#pragma once

#include <list>

#include "tests/faults/faulty_database.h"
#include "tests/service/replica.h"
#include "tictactoe/engine/random.h"

namespace tictactoe::testing {

class World {
 public:
  // A server that may have been killed. A dead one is cut off from the database and from its users,
  // and is kept only so that its coroutines can end.
  struct Node;

  // `sabotage` is for showing that the checkers can fail.
  explicit World(uint64_t seed, DatabaseFaults sabotage = {});
  ~World();

  // Runs `task`, and everything else with it. False if it does not end in a simulated hour.
  bool Run(service::Task<> task);

  // Makes one call to one of the living replicas. The call can be delayed or abandoned, and its
  // answer lost, which gives UNAVAILABLE. A stream is given no deadline.
  service::Task<absl::Status> Send(service::LocalExchange& exchange, bool stream);
  service::Task<> Sleep(absl::Duration span);
  // From nothing to `longest`, and more often short than long.
  absl::Duration SomeTime(absl::Duration longest);

  // No more faults from here on.
  void Calm() { calm_ = true; }
  // Whether Run has given up, so that every task should end.
  bool abandoned() const { return abandoned_; }

  bool OneIn(int chances) { return random_.Below(chances) == 0; }
  Random& random() { return random_; }
  service::SteadyTime now() const { return clock_.SteadyNow(); }
  // The true time, which each replica has within two seconds.
  absl::Time wall_time() const { return clock_.Now(); }
  int faults() const { return faults_; }

 private:
  struct SimulatedClock final : service::Clock {
    explicit SimulatedClock(const absl::Duration& elapsed) : elapsed(elapsed) {}
    absl::Time Now() const override;
    service::SteadyTime SteadyNow() const override;

    const absl::Duration& elapsed;
    absl::Duration skew;
  };

  // A span of time in which something is wrong.
  struct Spell {
    bool holds(absl::Duration now) const { return now < until; }
    absl::Duration until;
  };

  void AddNode();
  Node& AnyLivingNode();
  void Kill(Node& node);
  void SendHint(const Node& from, const service::GameId& id);

  bool Strikes(int chances);
  absl::Status BeforeOperation(Node& node, DatabaseFaults::Access access);
  absl::Status AfterOperation(const Node& node);
  void Rewrite(service::SqlStatement& statement);
  service::Task<> HangUpAt(service::SteadyTime time, std::stop_source call, std::stop_token ended);

  // Runs one job that is due by `limit`, moving time on to it if need be. False if there is none.
  bool Step(service::SteadyTime limit);
  // Lets all else go on for a while, as if this thread were blocked.
  void Block(absl::Duration span);

  Random random_;
  const DatabaseFaults sabotage_;
  const bool shared_;       // Several replicas, or else one.
  const bool long_faults_;  // Whether outages, locks and wrong clocks join the brief faults.
  const int rarity_;        // One operation in this many meets each brief fault.
  bool calm_ = false;
  bool abandoned_ = false;
  int faults_ = 0;

  absl::Duration elapsed_;
  SimulatedClock clock_{elapsed_};
  service::Loop users_{clock_, service::Loop::kNormal};
  std::vector<service::Loop*> idle_loops_ = {&users_};  // Those not in the middle of a job.
  service::TaskGroup errands_;

  service::Database database_;
  Spell read_only_;
  Spell no_room_for_games_;
  std::map<service::GameId, Spell> locked_rows_;
  std::list<Node> nodes_;
};

}  // namespace tictactoe::testing
