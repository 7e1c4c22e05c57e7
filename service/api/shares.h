// What callers draw on while their calls last, each shared so that no party can take it all.
#pragma once

#include "service/base/fair_share.h"

namespace tictactoe::service {

struct ShareLimits {
  int64_t max_watchers = 200'000;
  int64_t max_analyses = 32;
  int64_t max_unsent_bytes = 256 << 20;
};

struct Shares {
  explicit Shares(const ShareLimits& limits)
      : watchers(limits.max_watchers),
        analyses(limits.max_analyses),
        unsent_bytes(limits.max_unsent_bytes, FairShare::kEvictOldest) {}

  FairShare watchers;
  FairShare analyses;
  // Replies and pages of feeds that their callers have yet to take. The oldest is the most stalled.
  FairShare unsent_bytes;
};

}  // namespace tictactoe::service
