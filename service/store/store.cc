#include "service/store/store.h"

#include <algorithm>
#include <deque>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxBatch = 256;

absl::StatusOr<GamePtr> Only(absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> games) {
  return games.ok() ? std::move(games->front()) : games.status();
}

absl::StatusOr<bool> Only(const absl::StatusOr<std::vector<bool>>& made) {
  return made.ok() ? absl::StatusOr<bool>(made->front()) : made.status();
}

}  // namespace

// One connection, its thread and its queues. A game always uses the same lane.
class Store::Lane {
 public:
  struct PendingLoad {
    GameId id;
    Done<GamePtr> done;
  };
  struct PendingWrite {
    Write write;
    Done<bool> done;
  };
  using Job = std::function<void(Database&)>;

  Lane(Store& store, std::unique_ptr<Database> database)
      : store_(store), database_(std::move(database)), thread_([this] { Serve(); }) {}

  ~Lane() {
    {
      const std::scoped_lock lock(mutex_);
      closing_ = true;
    }
    wake_.notify_one();
  }

  void Add(PendingLoad load) { Push(loads_, std::move(load)); }
  void Add(PendingWrite write) { Push(writes_, std::move(write)); }
  void Add(Job job) { Push(jobs_, std::move(job)); }

 private:
  template <typename T>
  void Push(std::deque<T>& queue, T item) {
    ++store_.queued_;
    {
      const std::scoped_lock lock(mutex_);
      queue.push_back(std::move(item));
    }
    wake_.notify_one();
  }

  template <typename T>
  std::vector<T> Take(std::deque<T>& queue, size_t most) {
    const std::scoped_lock lock(mutex_);
    const auto end = queue.begin() + static_cast<ptrdiff_t>(std::min(queue.size(), most));
    std::vector<T> taken(std::make_move_iterator(queue.begin()), std::make_move_iterator(end));
    queue.erase(queue.begin(), end);
    return taken;
  }

  bool AwaitWork() {
    const auto has_work = [&] { return !loads_.empty() || !writes_.empty() || !jobs_.empty(); };
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return has_work() || closing_; });
    return has_work();
  }

  // Loads come first, so that the writes they lead to join this round's commit.
  void Serve() {
    while (AwaitWork()) {
      LoadBatch(Take(loads_, kMaxBatch));
      CommitBatch(TakeWrites());
      for (const Job& job : Take(jobs_, 1)) {
        job(*database_);
        store_.Dequeue(1);
      }
    }
  }

  void LoadBatch(const std::vector<PendingLoad>& loads) {
    if (loads.empty()) return;
    std::vector<GameId> ids(loads.size());
    std::ranges::transform(loads, ids.begin(), &PendingLoad::id);
    auto games = store_.ForCaller(database_->Load(ids));
    if (!games.ok()) return FailWaiting(loads, loads_, games.status());
    for (size_t i = 0; i < loads.size(); ++i) {
      if (const absl::Status& status = (*games)[i].status(); absl::IsUnavailable(status))
        store_.options_.on_failure(
            absl::DataLossError(absl::StrCat(ids[i].ToString(), ": ", status.message())));
      loads[i].done(std::move((*games)[i]));
    }
    store_.Dequeue(loads.size());
  }

  // In order of id. A second write to a game goes back to the queue, to be judged after the first.
  std::vector<PendingWrite> TakeWrites() {
    std::vector<PendingWrite> waiting = Take(writes_, kMaxBatch);
    RefuseInsertsPastLimits(waiting);
    const auto id_of = [](const PendingWrite& pending) -> const GameId& {
      return pending.write.game->id();
    };
    std::ranges::stable_sort(waiting, {}, id_of);
    std::vector<PendingWrite> batch;
    for (PendingWrite& pending : waiting) {
      if (!batch.empty() && id_of(batch.back()) == id_of(pending)) {
        Add(std::move(pending));
        store_.Dequeue(1);
      } else {
        batch.push_back(std::move(pending));
      }
    }
    return batch;
  }

  void CommitBatch(const std::vector<PendingWrite>& batch) {
    if (batch.empty()) return;
    std::vector<Write> writes(batch.size());
    std::ranges::transform(batch, writes.begin(), &PendingWrite::write);
    for (const Write& write : writes) store_.recent_.Forget(write.game->id());
    const absl::StatusOr<std::vector<bool>> made = store_.CommitTo(*database_, writes);
    if (!made.ok()) return FailWaiting(batch, writes_, made.status());
    const bool sole_writer = !store_.shared_ && !store_.instant_;
    for (size_t i = 0; i < batch.size(); ++i) {
      if (sole_writer && (*made)[i] && writes[i].kind != Write::kErase)
        store_.recent_.Keep(writes[i].game);
      batch[i].done((*made)[i]);
    }
    store_.Dequeue(batch.size());
  }

  // Fails a batch, and with it those behind, who would otherwise each wait out a dead store in
  // turn.
  template <typename T>
  void FailWaiting(const std::vector<T>& batch, std::deque<T>& queue, const absl::Status& failure) {
    const std::vector<T> behind = Take(queue, SIZE_MAX);
    for (const T& pending : batch) pending.done(failure);
    for (const T& pending : behind) pending.done(failure);
    store_.Dequeue(batch.size() + behind.size());
  }

  void RefuseInsertsPastLimits(std::vector<PendingWrite>& batch) {
    const auto is_insert = [](const PendingWrite& pending) {
      return pending.write.kind == Write::kInsert;
    };
    if (std::ranges::none_of(batch, is_insert)) return;
    absl::StatusOr<Totals> totals = store_.ForCaller(database_->Count());
    const size_t refused = std::erase_if(batch, [&](const PendingWrite& pending) {
      if (!is_insert(pending)) return false;
      const absl::Status admitted =
          totals.ok() ? Admit(*pending.write.game, *totals) : totals.status();
      if (!admitted.ok()) pending.done(admitted);
      return !admitted.ok();
    });
    store_.Dequeue(refused);
  }

  absl::Status Admit(const Game& game, Totals& totals) const {
    const StoreOptions& limits = store_.options_;
    if (totals.games >= limits.max_games) return LimitReached("max_games", limits.max_games);
    if (IsBotGame(game)) {
      if (totals.bot_games >= limits.max_bot_games)
        return LimitReached("max_bot_games", limits.max_bot_games);
      ++totals.bot_games;
    }
    ++totals.games;
    return absl::OkStatus();
  }

  Store& store_;
  const std::unique_ptr<Database> database_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<PendingLoad> loads_;
  std::deque<PendingWrite> writes_;
  std::deque<Job> jobs_;
  bool closing_ = false;
  std::jthread thread_;
};

Store::Store(Backend backend, StoreOptions options)
    : options_(std::move(options)),
      shared_(backend.shared),
      instant_(backend.instant ? backend.reader.get() : nullptr),
      reader_(std::make_unique<Lane>(*this, std::move(backend.reader))) {
  for (auto& writer : backend.writers)
    writers_.push_back(std::make_unique<Lane>(*this, std::move(writer)));
}

Store::~Store() { Drain(); }

void Store::Dequeue(size_t served) {
  const int64_t left = queued_ -= static_cast<int64_t>(served);
  if (left == 0) queued_.notify_all();
}

void Store::Drain() {
  while (const int64_t queued = queued_) queued_.wait(queued);
}

void Store::Load(const GameId& id, Done<GamePtr> done) {
  if (instant_) return done(Only(ForCaller(instant_->Load({&id, 1}))));
  if (absl::Status room = CheckRoom(kWriter); !room.ok()) return done(std::move(room));
  if (GamePtr game = recent_.Find(id)) return done(std::move(game));
  LaneOf(id).Add(Lane::PendingLoad{id, std::move(done)});
}

void Store::Commit(Write write, Done<bool> done) {
  // Any other write follows a load, which was let in; refusing it now would waste that work.
  if (write.kind == Write::kInsert) {
    if (absl::Status room = CheckRoom(kWriter); !room.ok()) return done(std::move(room));
  } else if (instant_) {
    return done(Only(CommitTo(*instant_, {&write, 1})));
  }
  Lane& lane = LaneOf(write.game->id());
  lane.Add(Lane::PendingWrite{std::move(write), std::move(done)});
}

absl::StatusOr<std::vector<bool>> Store::CommitTo(Database& database,
                                                  std::span<const Write> writes) const {
  const absl::Time start = absl::Now();
  absl::StatusOr<std::vector<bool>> made = ForCaller(database.Commit(writes));
  options_.on_commit(writes.size(), absl::Now() - start);
  return made;
}

absl::Status Store::Report(const absl::Status& cause) const {
  options_.on_failure(cause);
  if (!ReasonName(cause).empty()) return cause;
  return Refuse(
      Reason::kStoreUnavailable,
      "The store is unavailable, and a change may or may not have been made. Repeat the call.");
}

absl::Status Store::CheckRoom(Connection connection) const {
  const int64_t waiting = connection == kReader ? queries_.load() : queued_ - queries_;
  return waiting < options_.max_queued ? absl::OkStatus()
                                       : LimitReached("max_queued_writes", options_.max_queued);
}

void Store::Enqueue(Connection connection, std::function<void(Database&)> job) {
  (connection == kReader ? reader_ : writers_.front())->Add(std::move(job));
}

Store::Lane& Store::LaneOf(const GameId& id) { return *writers_[id.bytes[0] % writers_.size()]; }

}  // namespace tictactoe::service
