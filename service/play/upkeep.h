// Work on many games at once, which no one game's deadline calls for.
#pragma once

#include "service/jobs/jobs.h"
#include "service/play/game_remover.h"
#include "service/play/referee.h"

namespace tictactoe::service {

class Upkeep {
 public:
  struct Parts {
    Background& background;
    Store& store;
    JobRunner& jobs;
    Referee& referee;
    const GameRemover& remover;
    const OutageDetector& outages;
  };

  // A `feed_retention` of zero is for ever.
  Upkeep(const Parts& parts, absl::Duration poll_interval, absl::Duration feed_retention);

  // Goes on until the background is stopped.
  void Start();
  // Says that something other than a game has been deleted, and is to leave the database's files.
  void NoteErasure() { ++erasures_; }

 private:
  // Each of these three gives how long to rest.
  Task<absl::Duration> Trim(const Call& call);
  // Removes old tombstones, and then clears the database's files of all that has been removed.
  Task<absl::Duration> Purge(const Call& call);
  // Gives time back soon after an outage, so that players see their true clocks. The referee would
  // give it back anyway, before it judged anything else.
  Task<absl::Duration> GiveTimeBack(const Call& call);

  Task<absl::Status> CheckEveryClock(const Call& call);
  Task<> CheckClocks(std::span<const GameId> ids);
  Task<absl::StatusOr<absl::Time>> Forget(const Call& call, const Job& job);

  const Parts parts_;
  const absl::Duration poll_interval_;
  const absl::Duration feed_retention_;
  std::atomic<int64_t> erasures_ = 0;
  int64_t removals_scrubbed_ = 0;
  int64_t tombstones_purged_ = 0;
  SteadyTime next_scrub_;
  int64_t upsets_seen_ = 0;
  absl::Time refusals_seen_until_ = absl::InfinitePast();
};

}  // namespace tictactoe::service
