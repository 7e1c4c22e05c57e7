// Does what is due in games: bots' moves, timeouts and expiry.
#pragma once

#include <atomic>

#include "service/play/bots.h"
#include "service/play/expiry_pace.h"
#include "service/play/game_remover.h"
#include "service/store/due.h"

namespace tictactoe::service {

// The store is the only record of what is due, so a restart needs no recovery and replicas need no
// leader. Work goes through the referee as ordinary commands, and the version check discards what
// is done twice.
class Scheduler {
 public:
  struct Parts {
    Background& background;
    Store& store;
    Referee& referee;
    GameRemover& remover;
    Bots& bots;
    const OutageDetector& outages;
  };

  Scheduler(const Parts& parts, absl::Duration poll_interval);

  // Goes on until the background is stopped.
  void Start();
  // Acts on a change committed here, without waiting for a poll. It never blocks.
  void Notice(const Call& call, const Change& change);

  // How overdue the oldest bot move or timeout was at the last poll.
  absl::Duration lag() const { return absl::Microseconds(lag_micros_.load()); }

 private:
  Task<> Serve(DueKind kind, Alarm& alarm);
  void WakeBy(Alarm& alarm, const Game& game, absl::Time due);

  void StartPlay(const Claimed& claimed, absl::Time now);
  Task<> TimeOut(GamePtr game);
  // Ends once each game has been removed or has failed to be.
  Task<> ExpireAll(const Claimed& claimed, absl::Time now);
  Task<> Expire(GamePtr game, absl::Time now);
  Task<> DisposeOfDamaged(DueKind kind, GameId id);

  const Parts parts_;
  Background& background_;
  const absl::Duration poll_interval_;
  Alarm play_alarm_;
  Alarm expiry_alarm_;
  ExpiryPace expiry_pace_;
  TurnSet timeouts_;
  std::atomic<int64_t> lag_micros_ = 0;
};

}  // namespace tictactoe::service
