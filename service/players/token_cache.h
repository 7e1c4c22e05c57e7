// Whose each token lately was, so that most moves need no read to find out.
#pragma once

#include "absl/container/flat_hash_map.h"
#include "service/base/mutex.h"
#include "service/play/roster.h"

namespace tictactoe::service {

// Any thread may call it.
class TokenCache {
 public:
  // Half of the time within which a token that is signed out must stop working everywhere.
  static constexpr std::chrono::seconds kLife{1};

  // Taken before the store is read, so that an answer which was slow to come is not kept longer.
  struct Ticket {
    SteadyTime expiry;
    int64_t clearings;
  };

  explicit TokenCache(const Clock& clock) : clock_(clock) {}

  std::optional<Identity> Find(const std::string& device) const {
    const MutexLock lock(mutex_);
    const auto found = entries_.find(device);
    if (found == entries_.end() || found->second.expiry <= clock_.SteadyNow()) return std::nullopt;
    return found->second.identity;
  }

  Ticket NewTicket() const {
    const MutexLock lock(mutex_);
    return {clock_.SteadyNow() + kLife, clearings_};
  }

  void Put(const std::string& device, const Identity& identity, const Ticket& ticket) {
    const MutexLock lock(mutex_);
    if (const SteadyTime now = clock_.SteadyNow(); now >= next_sweep_) {
      absl::erase_if(entries_, [now](const auto& entry) { return entry.second.expiry <= now; });
      next_sweep_ = now + kLife;
    }
    if (ticket.clearings == clearings_) entries_[device] = {identity, ticket.expiry};
  }

  // After a change made here, which this replica's callers then see at once.
  void Clear() {
    const MutexLock lock(mutex_);
    entries_.clear();
    ++clearings_;
  }

 private:
  struct Entry {
    Identity identity;
    SteadyTime expiry;
  };

  const Clock& clock_;
  mutable Mutex mutex_;
  absl::flat_hash_map<std::string, Entry> entries_ ABSL_GUARDED_BY(mutex_);
  int64_t clearings_ ABSL_GUARDED_BY(mutex_) = 0;
  SteadyTime next_sweep_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
