// The record of when moves could not be made. Each replica checks in once a second, in the table
// `heartbeat`. A gap between any two check-ins goes into `outages`, and each game for which a
// replica has failed a call goes into `refused_calls`.
#pragma once

#include <map>
#include <vector>

#include "service/game/game.h"
#include "service/sql/schema.h"

namespace tictactoe::service {

Schema OutagesSchema();

// The calls about one game that have failed by our fault of late.
struct Refusals {
  static constexpr absl::Duration kRemembered = absl::Minutes(1);

  void Add(const Refusals& more) {
    first = std::min(first, more.first);
    last = std::max(last, more.last);
  }

  absl::Time first = absl::InfiniteFuture();
  absl::Time last = absl::InfinitePast();
};
using RefusalsByGame = std::map<GameId, Refusals>;

struct CheckIn {
  absl::Time now;
  absl::Time since;                                 // Outages that ended by then are known already.
  absl::Duration shortest_gap = Outage::kShortest;  // That counts as an outage.
  RefusalsByGame refusals = {};                     // This replica's, since it last checked in.
};

struct CheckInResult {
  std::vector<Outage> outages;  // Oldest first.
  RefusalsByGame refusals;      // Every replica's.
  bool clock_went_back;         // Whether the check-in before was dated in the future.
};

absl::StatusOr<CheckInResult> CommitCheckIn(SqlConnection& sql, const CheckIn& check_in);

// Of any replica. The epoch if there has been none.
absl::StatusOr<absl::Time> LastCheckIn(SqlConnection& sql);
// The same, unless `now` falls in an outage that ended shortly before that. Then the outage was a
// clock's leap, which has been put right, and this is when it began.
absl::StatusOr<absl::Time> LastTrustedCheckIn(SqlConnection& sql, absl::Time now);

}  // namespace tictactoe::service
