// Knows each call's caller by its key, and holds the caller to its limits.
#pragma once

#include <list>
#include <map>
#include <stop_token>
#include <string>

#include "service/api/caller_list.h"
#include "service/api/handler.h"
#include "service/base/call.h"
#include "service/base/mutex.h"
#include "service/ops/metrics.h"

namespace tictactoe::service {

// Any thread may call it.
class Callers {
 public:
  class Permit;

  // With no list, anyone may call, without limit.
  Callers(const Clock& clock, Metrics& metrics, const std::optional<CallerList>& list);

  // Takes a new list, and stops the watches and analyses of each key that it no longer has. Only
  // for a server that began with a list.
  void Replace(const CallerList& list);

  bool AdmitsKeyless();

  // Sets the call's caller and party, or refuses with BAD_API_KEY or LIMIT_REACHED. `authorization`
  // is that header's value, and `stopper` stops the call.
  absl::Status Admit(Call& call, std::string_view authorization, Use use, std::stop_source stopper,
                     Permit& permit);

 private:
  struct Usage {
    SteadyTime rested;  // When the caller will again have a whole second's calls to spend.
    int watches = 0;
    int analyses = 0;
  };

  // It is kept when its caller is removed, since calls in flight and metrics refer to it.
  struct Account {
    std::string_view name;
    Metrics::CallerRecorder record;
    std::optional<CallerTerms> terms;    // Nothing once it has been removed.
    std::map<std::string, Usage> usage;  // By network if it is anonymous, and otherwise one entry.
    size_t prune_at = 0;
  };

  Account& AccountOf(std::string_view name) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Null if the key, or the lack of one, is not admitted.
  Account* Find(const std::optional<KeyDigest>& key) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  static Usage& UsageOf(Account& account, const std::string& peer, SteadyTime now);
  static absl::Status Spend(const Account& account, Usage& usage, Use use, SteadyTime now);

  const Clock& clock_;
  Metrics& metrics_;
  const bool open_to_all_;
  Mutex mutex_;
  std::map<std::string, Account, std::less<>> accounts_ ABSL_GUARDED_BY(mutex_);
  std::map<KeyDigest, Account*> keys_ ABSL_GUARDED_BY(mutex_);
  std::list<Permit*> lasting_ ABSL_GUARDED_BY(mutex_);
  Account* anonymous_ = nullptr;
  Account* unknown_ = nullptr;
};

// One call's share of its caller's limits, which it gives back when it is destroyed.
class Callers::Permit {
 public:
  Permit() = default;
  Permit(const Permit&) = delete;
  Permit& operator=(const Permit&) = delete;
  ~Permit();

  // Counts the call, after Admit. Returns `status`, or BAD_API_KEY if the key was removed
  // meanwhile.
  absl::Status End(absl::Status status) const;

 private:
  friend class Callers;

  const Account* account_ = nullptr;
  bool limited_ = false;
  std::atomic<bool> revoked_ = false;
  // The rest is set only for a watch or an analysis, on a server that has a list.
  Callers* callers_ = nullptr;
  int* count_ = nullptr;
  std::optional<KeyDigest> key_;
  std::stop_source stopper_{std::nostopstate};
  std::list<Permit*>::iterator place_;
};

}  // namespace tictactoe::service
