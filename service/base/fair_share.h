// A limited supply, such as of watches or of bytes, that no party can take from the others.
#pragma once

#include <atomic>
#include <list>
#include <map>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "service/base/mutex.h"

namespace tictactoe::service {

// A lone party may hold it all. When it runs short, whoever holds most gives way. Any thread may
// call it.
class FairShare {
 public:
  class Holding;

  // What becomes of a party that asks for more when it holds most.
  enum Policy : uint8_t {
    kRefuseNewest,  // It is refused. To another party it loses its newest holding.
    kEvictOldest,   // It loses its oldest holding, as it does to another party.
  };

  // With kEvictOldest, `most_for_one` is as much as even a lone party may hold.
  explicit FairShare(int64_t capacity, Policy policy = kRefuseNewest,
                     int64_t most_for_one = INT64_MAX)
      : capacity_(capacity), policy_(policy), most_for_one_(most_for_one) {}

  // Counts `amount` against `party` for as long as `holding` exists, unless it returns false. If
  // the holding is evicted, `on_eviction` is stopped, and the holder must then free what it has.
  bool Take(const std::string& party, Holding& holding,
            std::stop_source on_eviction = std::stop_source(std::nostopstate), int64_t amount = 1);
  // Whether Take would give `party` one more.
  bool HasRoomFor(const std::string& party) const;

  int64_t capacity() const { return capacity_; }
  void set_capacity(int64_t capacity) { capacity_ = capacity; }
  int64_t used() const { return used_; }

 private:
  struct Party {
    int64_t total = 0;
    std::list<Holding*> holdings;  // Oldest first.
  };
  using Parties = std::map<std::string, Party>;
  struct ByTotal {
    bool operator()(Parties::iterator a, Parties::iterator b) const {
      return std::tie(a->second.total, a->first) < std::tie(b->second.total, b->first);
    }
  };

  bool Admits(const std::string& party, int64_t amount) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  int64_t HeldBy(const std::string& party) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives what is to be stopped.
  std::stop_source EvictFrom(const Party& party) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Add(Parties::iterator party, int64_t amount) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Remove(Holding& holding) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  std::atomic<int64_t> capacity_;
  const Policy policy_;
  const int64_t most_for_one_;
  mutable Mutex mutex_;
  Parties parties_ ABSL_GUARDED_BY(mutex_);
  std::set<Parties::iterator, ByTotal> ranking_ ABSL_GUARDED_BY(mutex_);
  std::atomic<int64_t> used_ = 0;
};

// For one use.
class FairShare::Holding {
 public:
  Holding() = default;
  Holding(const Holding&) = delete;
  Holding& operator=(const Holding&) = delete;
  ~Holding();

  bool evicted() const { return evicted_; }
  // What its party held before it.
  int64_t backlog() const { return backlog_; }

 private:
  friend class FairShare;

  FairShare* share_ = nullptr;
  int64_t amount_ = 0;
  int64_t backlog_ = 0;
  std::atomic<bool> evicted_ = false;
  std::stop_source on_eviction_{std::nostopstate};
  Parties::iterator party_;
  std::list<Holding*>::iterator place_;
};

}  // namespace tictactoe::service
