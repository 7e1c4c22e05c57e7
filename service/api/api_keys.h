#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "service/base/mutex.h"
#include "service/game/game.h"

namespace tictactoe::service {

// Who may call the server at all. With no keys, anyone may.
class ApiKeys {
 public:
  // One key a line; blank lines and `#` comments are skipped. Text with no key is an error, which
  // never quotes a line.
  static absl::StatusOr<ApiKeys> Parse(std::string_view text);

  bool empty() const { return keys_.empty(); }
  // `authorization` is that header's value.
  absl::Status Check(std::string_view authorization) const;

 private:
  std::vector<Verifier> keys_;  // Digests, so that comparing them tells nothing of a key's length.
};

// The keys in force, which any thread may check or replace.
class KeyRing {
 public:
  void Replace(ApiKeys keys) {
    const MutexLock lock(mutex_);
    empty_ = keys.empty();
    keys_ = std::move(keys);
  }

  bool empty() const { return empty_; }
  absl::Status Check(std::string_view authorization) const {
    if (empty_) return absl::OkStatus();
    const MutexLock lock(mutex_);
    return keys_.Check(authorization);
  }

 private:
  std::atomic<bool> empty_ = true;
  mutable Mutex mutex_;
  ApiKeys keys_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
