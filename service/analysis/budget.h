// How much thought a caller wants for each position.
#pragma once

#include <optional>

#include "absl/time/time.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::service {

struct Budget {
  // Readies a searcher, which may have served anyone, and its limits.
  void Apply(Searcher& searcher, SearchLimits& limits) const {
    if (nodes) {
      searcher.Forget();
      limits.nodes = *nodes;
    } else {
      limits.time = absl::ToChronoMicroseconds(time);
    }
  }

  // About how long one position takes. Classic is solved at once, whatever the budget.
  std::chrono::nanoseconds LengthFor(Rules rules) const {
    if (rules.variant == Variant::kClassic) return {};
    return absl::ToChronoNanoseconds(time);
  }

  absl::Duration time;                 // With `nodes`, only an estimate.
  std::optional<uint64_t> nodes = {};  // Its answer depends on nothing else.
};

}  // namespace tictactoe::service
