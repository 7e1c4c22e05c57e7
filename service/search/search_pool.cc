#include "service/search/search_pool.h"

#include <algorithm>

#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

using std::chrono::milliseconds;

constexpr std::array kLongestOfLength = {milliseconds(200), milliseconds(1200)};
constexpr milliseconds kTurn(10);
// A party's elastic searches share this much time on each thread.
constexpr std::chrono::microseconds kElasticTime = std::chrono::seconds(1);

// Under a millisecond, so that many can follow one another.
constexpr uint64_t kBriefSearchNodes = 2000;
constexpr size_t kBriefSearchMemory = size_t{64} << 10;

}  // namespace

struct SearchPool::Job {
  const Request& request;
  const size_t length;
  Parties::iterator party;
  Alarm news;
  std::optional<std::list<Job*>::iterator> place = {};  // While it waits.
  Slot* slot = nullptr;                                 // While it is in a lane.
  std::optional<SearchResult> result = {};
};

SearchPool::SearchPool(Loops& loops, const SearchPoolOptions& options)
    : threads_(options.threads), home_(loops.Add()), inbox_(loops.Add()), brief_loop_(loops.Add()) {
  for (size_t length = 0; length < kLengths; ++length) {
    for (int i = 0; i <= threads_; ++i) {
      slots_.emplace_back(loops.Add(Loop::kLow), options.memory_bytes, length);
    }
  }
}

Task<absl::StatusOr<SearchResult>> SearchPool::Run(const Call& call, const Request& request) {
  co_await home_.Enter();
  const size_t length = std::ranges::count_if(
      kLongestOfLength, [&](auto longest) { return request.length > longest; });
  Job job = {request, length, parties_.try_emplace(call.party).first, Alarm(home_)};
  std::list<Job*>& waiting = job.party->second.waiting[length];
  job.place = waiting.insert(waiting.end(), &job);
  for (Slot& slot : slots_) {
    if (slot.length == length) Fill(slot);
  }
  if (job.slot != nullptr) GiveTurns();
  co_await AwaitResult(call, job);
  if (job.result) co_return *std::move(job.result);

  Withdraw(job);
  if (closing_.stop_requested()) co_return ShuttingDown();
  co_await brief_loop_.Enter();
  CO_RETURN_IF_ERROR(call.CheckWanted(home_.clock()));
  if (!brief_searcher_) brief_searcher_.emplace(kBriefSearchMemory);
  co_return SearchResult::Of(request.search(*brief_searcher_, {.nodes = kBriefSearchNodes}),
                             /*stopped=*/true);
}

// Whenever more lanes are busy than may run, the job that began last is here to end each turn.
Task<> SearchPool::AwaitResult(const Call& call, Job& job) {
  const std::stop_callback on_close(closing_.get_token(), [&job] { job.news.Ring(); });
  while (!job.result && !call.stop.stop_requested() && !closing_.stop_requested()) {
    const SteadyTime now = home_.clock().SteadyNow();
    const bool hurried = now >= job.request.hurry_at;
    if (now >= job.request.give_up_at || (hurried && job.slot == nullptr)) break;
    if (hurried) job.slot->lane.Stop();
    SteadyTime wake_at = hurried ? job.request.give_up_at : job.request.hurry_at;
    if (job.slot != nullptr && CountBusy() > threads_) {
      if (now >= turn_ends_) GiveTurns();
      wake_at = std::min(wake_at, turn_ends_);
    }
    co_await job.news.Wait(wake_at, call.stop);
  }
}

void SearchPool::Withdraw(Job& job) {
  if (job.slot != nullptr) {
    job.slot->job = nullptr;
    job.slot->lane.Stop();
  } else {
    job.party->second.waiting[job.length].erase(*job.place);
    ForgetIfIdle(job.party);
  }
}

void SearchPool::Finish(Slot& slot, SearchResult result) {
  if (Job* job = std::exchange(slot.job, nullptr)) {
    job->slot = nullptr;
    job->result = std::move(result);
    job->news.Ring();
  }
  const Parties::iterator party = *std::exchange(slot.party, std::nullopt);
  --party->second.lanes[slot.length];
  ForgetIfIdle(party);
  Fill(slot);
  GiveTurns();
}

// A free lane goes to the party that holds fewest, and then to the one that has waited longest.
void SearchPool::Fill(Slot& slot) {
  if (slot.party || closing_.stop_requested()) return;
  const auto rank = [&slot](Parties::iterator party) {
    return std::pair(party->second.lanes[slot.length], party->second.last_start);
  };
  for (auto party = parties_.begin(); party != parties_.end(); ++party) {
    const bool eligible =
        !party->second.waiting[slot.length].empty() && party->second.lanes[slot.length] < threads_;
    if (eligible && (!slot.party || rank(party) < rank(*slot.party))) slot.party = party;
  }
  if (!slot.party) return;

  Party& party = (*slot.party)->second;
  std::list<Job*>& waiting = party.waiting[slot.length];
  Job& job = *waiting.front();
  SearchLimits limits;
  if (job.request.elastic) limits.time = kElasticTime * threads_ / std::ssize(waiting);
  waiting.pop_front();
  ++party.lanes[slot.length];
  party.last_start = ++ticks_;
  slot.job = &job;
  slot.last_turn = 0;
  job.slot = &slot;
  job.news.Ring();
  slot.lane.Begin(job.request.search, limits, [this, &slot](const SearchResult& result) {
    inbox_.Post(
        [this, &slot, result] { home_.Post([this, &slot, result] { Finish(slot, result); }); });
  });
}

// Each thread goes to the party, and within that to the lane, that has gone longest without one.
void SearchPool::GiveTurns() {
  std::vector<Slot*> busy;
  for (Slot& slot : slots_) {
    if (slot.party) busy.push_back(&slot);
  }
  const auto rank = [](const Slot* slot) {
    return std::pair((*slot->party)->second.last_turn, slot->last_turn);
  };
  for (int thread = 0; thread < threads_ && !busy.empty(); ++thread) {
    const auto next = std::ranges::min_element(busy, {}, rank);
    Slot& slot = **next;
    (*slot.party)->second.last_turn = slot.last_turn = ++ticks_;
    slot.lane.SetPaused(false);
    busy.erase(next);
  }
  for (Slot* slot : busy) slot->lane.SetPaused(true);
  turn_ends_ = home_.clock().SteadyNow() + kTurn;
}

void SearchPool::ForgetIfIdle(Parties::iterator party) {
  const bool idle = std::ranges::all_of(party->second.waiting, &std::list<Job*>::empty) &&
                    party->second.lanes == Party().lanes;
  if (idle) parties_.erase(party);
}

int SearchPool::CountBusy() const {
  return static_cast<int>(
      std::ranges::count_if(slots_, [](const Slot& slot) { return slot.party.has_value(); }));
}

}  // namespace tictactoe::service
