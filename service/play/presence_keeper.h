// Knows who is watching as a seat or as a player, on any replica. Each replica writes its comings
// and goings in one batch, under one lease. The lease is a job that it keeps putting off: if that
// comes due, the replica has gone, and whichever runs it has all its watchers leave.
#pragma once

#include <map>

#include "service/game/decide.h"
#include "service/jobs/jobs.h"
#include "service/play/outage_detector.h"
#include "service/play/secrets.h"
#include "service/store/presence.h"
#include "service/watch/notices.h"

namespace tictactoe::service {

// Of a game's seats, or of a player.
inline TopicId PresenceTopic(const GameId& id) { return DeriveId(id, "presence"); }

// Any thread may call it.
class PresenceKeeper {
 public:
  class Stay;

  struct Parts {
    Background& background;
    Store& store;
    JobRunner& jobs;
    Notices& notices;
    OutageDetector& outages;
  };

  // Someone who has left still counts as present for this long, so that a reload does not show.
  static constexpr absl::Duration kGrace = absl::Seconds(3);

  PresenceKeeper(const Parts& parts, absl::Duration claim_after, const GameId& replica);

  // Goes on until the background is stopped. With nobody present here, it writes nothing.
  void Start() { parts_.background.Spawn(Serve()); }

  Task<absl::StatusOr<std::array<Whereabouts, 2>>> Find(const Call& call, const TopicId& topic);

  // Since when each player has been away, without time that was lost by our fault. It is
  // InfiniteFuture for one who is present.
  Task<absl::StatusOr<std::map<PlayerId, absl::Time>>> AwaySince(const Call& call,
                                                                 std::span<const PlayerId> players);

  // By the outages that are known here so far.
  std::array<Absence, 2> AbsencesOf(const std::array<Whereabouts, 2>& seats) const;
  // As of the call's arrival, with every outage until then accounted for.
  Task<absl::StatusOr<std::array<Absence, 2>>> AbsencesForAClaim(const Call& call,
                                                                 const Game& game);

 private:
  using Changes = std::map<Place, Whereabouts>;

  void Enter(const Place& place);
  void Leave(const Place& place, bool by_our_fault);
  Task<> Serve();
  // Adds what this replica knows, and may not have written.
  void AddOwn(const Place& place, Whereabouts& where) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  // Gives how long to rest.
  Task<absl::Duration> Flush(const Call& call);
  Task<absl::StatusOr<absl::Time>> Vacate(const Call& call, const Job& lease);

  const Parts parts_;
  const absl::Duration claim_after_;
  const std::string replica_;
  Alarm alarm_;
  mutable Mutex mutex_;
  std::map<Place, int> watches_ ABSL_GUARDED_BY(mutex_);
  Changes unwritten_ ABSL_GUARDED_BY(mutex_);
};

// Keeps a place present for as long as it exists.
class PresenceKeeper::Stay {
 public:
  Stay(PresenceKeeper& keeper, const Place& place) : keeper_(keeper), place_(place) {
    keeper_.Enter(place_);
  }
  Stay(const Stay&) = delete;
  Stay& operator=(const Stay&) = delete;
  ~Stay() { keeper_.Leave(place_, by_our_fault_); }

  // Says that it is the server which is ending the stay.
  void Excuse() { by_our_fault_ = true; }

 private:
  PresenceKeeper& keeper_;
  const Place place_;
  bool by_our_fault_ = false;
};

}  // namespace tictactoe::service
