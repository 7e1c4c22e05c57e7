#include "tests/simulation/world.h"

#include "service/app/feature.h"
#include "service/ops/log.h"

namespace tictactoe::testing {

using service::SteadyTime;
using service::Task;

struct World::Node {
  explicit Node(const absl::Duration& elapsed) : clock(elapsed) {}

  SimulatedClock clock;
  bool dead = false;
  Spell cut_off;
  std::unique_ptr<service::Replica> replica;
};

absl::Time World::SimulatedClock::Now() const {
  return absl::FromUnixSeconds(1'800'000'000) + elapsed + skew;
}

SteadyTime World::SimulatedClock::SteadyNow() const {
  return SteadyTime(absl::ToChronoNanoseconds(elapsed));
}

World::World(uint64_t seed, DatabaseFaults sabotage)
    : random_(seed),
      sabotage_(std::move(sabotage)),
      shared_(!OneIn(3)),
      long_faults_(seed % 2 == 1),
      rarity_(15 << random_.Below(4)),
      database_(service::StoreAddress::Parse("memory")
                    .value()
                    .OpenToServe(service::AllSchemas())
                    .value()) {
  service::ConfigureLog("text", "error").IgnoreError();  // Each fault would bring warnings.
  database_.shared = shared_;
  if (shared_) database_.writers.push_back(database_.writers.front());
  for (int i = shared_ ? 2 + random_.Below(2) : 1; i > 0; --i) AddNode();
}

World::~World() {
  calm_ = true;
  for (Node& node : nodes_) node.replica->core.WindDown();
  for (Node& node : nodes_) errands_.Spawn(node.replica->core.Join());
  Run(errands_.Join());
}

void World::AddNode() {
  static service::Metrics& metrics = *new service::Metrics;
  Node& node = nodes_.emplace_back(elapsed_);
  // As far wrong as a replica can be and still be let write.
  if (long_faults_) node.clock.skew = absl::Milliseconds(random_.Below(4000) - 2000);

  const DatabaseFaults faults = {
      .before = std::bind_front(&World::BeforeOperation, this, std::ref(node)),
      .after = [this, &node](DatabaseFaults::Access) { return AfterOperation(node); },
      .rewrite = std::bind_front(&World::Rewrite, this),
      .edits = sabotage_.edits};
  service::CoreOptions options;
  options.search = {.threads = 1, .memory_bytes = 1 << 12};
  options.games.heartbeat_interval = absl::Seconds(2);
  options.new_id = [this] {
    service::GameId id;
    for (uint8_t& byte : id.bytes) byte = random_.Below(256);
    return id;
  };
  options.store.cached_games = 2;
  node.replica = std::make_unique<service::Replica>(node.clock, WithFaults(database_, faults),
                                                    metrics, options);
  node.replica->core.recorder.AddListener(
      [this, &node](const service::Call&, const service::Change& change) {
        SendHint(node, change.id());
        if (change.feed_time) SendHint(node, service::FeedOf(change.game().setup().owner));
      });
  node.replica->core.notices.SetRelay(std::bind_front(&World::SendHint, this, std::cref(node)));
  for (const service::Feature& feature : service::Features()) feature.attach(node.replica->core);
  for (service::Loop& loop : node.replica->loops.all()) idle_loops_.push_back(&loop);
  node.replica->core.background.Spawn(node.replica->core.Start());
}

World::Node& World::AnyLivingNode() {
  std::vector<Node*> living;
  for (Node& node : nodes_) {
    if (!node.dead) living.push_back(&node);
  }
  return *living[random_.Below(static_cast<int>(living.size()))];
}

void World::Kill(Node& node) {
  node.dead = true;
  node.replica->core.WindDown();
  AddNode();
}

void World::SendHint(const Node& from, const service::GameId& id) {
  for (Node& node : nodes_) {
    if (&node == &from || !shared_ || OneIn(4)) continue;
    users_.Post([&node, id] {
      node.replica->core.poller.Hint(id);
      node.replica->core.notices.Ring(id);
    });
  }
}

bool World::Strikes(int chances) {
  if (calm_ || !OneIn(chances)) return false;
  ++faults_;
  return true;
}

absl::Status World::BeforeOperation(Node& node, DatabaseFaults::Access access) {
  if (Strikes(rarity_)) Block(SomeTime(absl::Seconds(1)));
  if (long_faults_ && Strikes(10 * rarity_)) {
    Spell& spell = OneIn(2) ? read_only_ : node.cut_off;
    spell.until = elapsed_ + SomeTime(absl::Seconds(5));
  }
  if (long_faults_ && access == DatabaseFaults::kWriteOfGames && Strikes(4 * rarity_) &&
      !no_room_for_games_.holds(elapsed_)) {
    no_room_for_games_.until = elapsed_ + absl::Milliseconds(random_.Below(15'000));
  }
  if (access == DatabaseFaults::kWriteOfGames && no_room_for_games_.holds(elapsed_)) {
    return absl::UnavailableError("room for a check-in, and none for a game");
  }
  if (node.dead || node.cut_off.holds(elapsed_)) return absl::UnavailableError("no connection");
  if (access != DatabaseFaults::kRead && read_only_.holds(elapsed_)) {
    return absl::UnavailableError("read-only, or full");
  }
  return Strikes(rarity_) ? absl::UnavailableError("I/O error") : absl::OkStatus();
}

absl::Status World::AfterOperation(const Node& node) {
  if (Strikes(rarity_)) Block(SomeTime(absl::Seconds(1)));
  if (node.dead || Strikes(rarity_)) return absl::UnavailableError("the answer was lost");
  return absl::OkStatus();
}

// A statement passes over a row that is locked, as it does one at another version.
void World::Rewrite(service::SqlStatement& statement) {
  sabotage_.rewrite(statement);
  if (!long_faults_ || !shared_) return;
  Spell& lock = locked_rows_[service::IdOf(statement.parameters[0])];
  if (Strikes(2 * rarity_)) lock.until = elapsed_ + SomeTime(absl::Seconds(4));
  if (lock.holds(elapsed_)) statement.parameters[0] = "";
}

Task<absl::Status> World::Send(service::LocalExchange& exchange, bool stream) {
  co_await Sleep(SomeTime(absl::Milliseconds(20)));
  if (Strikes(4 * rarity_)) Kill(AnyLivingNode());
  Node& node = AnyLivingNode();
  std::stop_source hang_up;
  service::Call call = {.arrival = node.clock.Now(), .stop = hang_up.get_token()};
  if (!stream) call.deadline = clock_.After(absl::Seconds(2));
  SteadyTime leave_at = stream ? clock_.After(absl::Minutes(1)) : call.deadline;
  if (Strikes(rarity_ / 2)) leave_at = clock_.After(SomeTime(absl::Milliseconds(stream ? 200 : 1)));

  std::stop_source ended;
  errands_.Spawn(HangUpAt(leave_at, hang_up, ended.get_token()));
  const absl::Status status = co_await exchange.Run(node.replica->core.api, call);
  ended.request_stop();
  const bool lost = node.dead || hang_up.stop_requested() || Strikes(rarity_);
  co_await Sleep(SomeTime(absl::Milliseconds(20)));
  co_return lost ? absl::UnavailableError("no answer") : status;
}

Task<> World::HangUpAt(SteadyTime time, std::stop_source call, std::stop_token ended) {
  service::Alarm alarm(users_);
  co_await alarm.Wait(time, ended);
  if (!ended.stop_requested()) call.request_stop();
}

Task<> World::Sleep(absl::Duration span) {
  service::Alarm alarm(users_);
  const std::stop_token never;
  co_await alarm.Wait(clock_.After(span), never);
}

absl::Duration World::SomeTime(absl::Duration longest) {
  const absl::Duration span = longest * random_.Below(1000) / (1000 << random_.Below(6));
  return absl::Floor(span, absl::Microseconds(1));
}

bool World::Run(Task<> task) {
  const std::future<void> done = service::Launch(std::move(task));
  const auto finished = [&] {
    return done.wait_for(std::chrono::hours(0)) == std::future_status::ready;
  };
  const SteadyTime limit = clock_.After(absl::Hours(1));
  while (!finished()) {
    if (Step(abandoned_ ? service::kNever : limit)) continue;
    if (abandoned_) std::abort();  // A coroutine waits for something that cannot happen.
    abandoned_ = true;
  }
  return !abandoned_;
}

bool World::Step(SteadyTime limit) {
  // The loop with the earliest work, or any one of those that have work now.
  SteadyTime earliest = service::kNever;
  size_t chosen = 0;
  for (size_t i = 0, ties = 0; i < idle_loops_.size(); ++i) {
    const SteadyTime due = std::max(idle_loops_[i]->next_work(), now());
    if (due > earliest || due == service::kNever) continue;
    ties = due == earliest ? ties + 1 : 1;
    earliest = due;
    if (OneIn(static_cast<int>(ties))) chosen = i;
  }
  if (earliest > limit || earliest == service::kNever) return false;

  // Each step takes a little time, so that the checkers can tell which of two came first.
  const absl::Duration due = absl::FromChrono(earliest.time_since_epoch());
  elapsed_ = absl::Ceil(due, absl::Microseconds(1)) + absl::Microseconds(1);
  service::Loop* loop = idle_loops_[chosen];
  std::erase(idle_loops_, loop);
  loop->Step();
  idle_loops_.push_back(loop);
  return true;
}

void World::Block(absl::Duration span) {
  const absl::Duration end = elapsed_ + span;
  const SteadyTime limit = clock_.After(span);
  while (Step(limit)) {
  }
  elapsed_ = std::max(elapsed_, end);
}

}  // namespace tictactoe::testing
