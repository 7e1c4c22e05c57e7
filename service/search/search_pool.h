// The threads that think, shared fairly among the parties that ask.
#pragma once

#include <array>
#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>

#include "absl/status/statusor.h"
#include "service/base/call.h"
#include "service/base/task.h"
#include "service/search/lane.h"

namespace tictactoe::service {

struct SearchPoolOptions {
  int threads = 2;
  size_t memory_bytes = Searcher::kDefaultMemory;  // For each lane, once it is used.
};

// A search runs in a lane, which can pause it without losing any of its work. There are more lanes
// than may run at once, and the parties take turns at running, a few milliseconds each. Short,
// middling and long searches have lanes of their own, and no party may fill those of one length. So
// a short search never waits for a long one to end, nor one party's for another's.
class SearchPool {
 public:
  struct Request {
    // It must own all that it uses, since it can outlast its caller. Stopped early, it should give
    // its best so far. It must measure time by the limits' clock, which counts only time spent
    // thinking.
    Search search;
    std::chrono::nanoseconds length = {};  // About how long it thinks.
    // Whether the limits are to give it less than that when its party has many waiting.
    bool elastic = false;
    // When it is to stop with what it has. If it has not begun by then, or not stopped by
    // `give_up_at`, a brief search at normal priority takes its place.
    SteadyTime hurry_at = kNever;
    SteadyTime give_up_at = kNever;
  };

  SearchPool(Loops& loops, const SearchPoolOptions& options);

  // A caller who leaves stops the search at once. After Close, every search ends with
  // SHUTTING_DOWN.
  Task<absl::StatusOr<SearchResult>> Run(const Call& call, const Request& request);
  void Close() { closing_.request_stop(); }

 private:
  static constexpr size_t kLengths = 3;
  struct Job;
  struct Party;
  using Parties = std::map<std::string, Party>;

  struct Party {
    std::array<std::list<Job*>, kLengths> waiting;
    std::array<int, kLengths> lanes = {};
    uint64_t last_start = 0;
    uint64_t last_turn = 0;
  };

  // A lane, and what the pool knows of it.
  struct Slot {
    Slot(Loop& loop, size_t memory_bytes, size_t length)
        : lane(loop, memory_bytes), length(length) {}

    Lane lane;
    const size_t length;
    std::optional<Parties::iterator> party;  // Set while the lane is busy.
    Job* job = nullptr;                      // Null too once its caller has left.
    uint64_t last_turn = 0;
  };

  // All of these run on `home_`, which alone uses the parties and the slots.
  Task<> AwaitResult(const Call& call, Job& job);
  void Withdraw(Job& job);
  void Finish(Slot& slot, SearchResult result);
  void Fill(Slot& slot);
  void GiveTurns();
  void ForgetIfIdle(Parties::iterator party);
  int CountBusy() const;

  const int threads_;
  Loop& home_;
  // Lanes report here, so that the lock of `home_`, which callers take, is never held at low
  // priority.
  Loop& inbox_;
  Loop& brief_loop_;
  std::optional<Searcher> brief_searcher_;  // Used only on `brief_loop_`.
  std::stop_source closing_;
  std::deque<Slot> slots_;
  Parties parties_;
  uint64_t ticks_ = 0;
  SteadyTime turn_ends_;
};

}  // namespace tictactoe::service
