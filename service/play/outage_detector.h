// Knows when moves could not be made, so that no clock is charged for that time. It checks in with
// the store every second, and so also knows whether this replica can write.
#pragma once

#include "service/base/background.h"
#include "service/store/outages.h"
#include "service/store/store.h"

namespace tictactoe::service {

// Any thread may call it.
class OutageDetector {
 public:
  OutageDetector(Background& background, Store& store, absl::Duration poll_interval);

  // Ends after the first check-in, whether or not that worked. The rest go on in the background.
  Task<> Start();

  // Says that a call about the game, which came at `arrival`, has failed by our fault.
  void NoteRefusal(const GameId& id, absl::Time arrival);
  // What Decide must know of to judge a command of this call. It may have to check in, and fails if
  // it cannot.
  Task<absl::StatusOr<std::vector<Outage>>> OutagesFor(const Call& call, const Game& game);
  // Makes sure that this replica has checked in at `time` or later.
  Task<absl::Status> CheckInThrough(const Call& call, absl::Time time);

  // The end of the latest outage that is known here. InfinitePast if there is none.
  absl::Time LastOutageEnd() const;
  // Rises when every running clock may need putting right.
  int64_t upsets() const { return upsets_; }
  // The games whose last refusal came after `from`, and by `until`.
  std::vector<GameId> GamesRefusedBetween(absl::Time from, absl::Time until) const;

  // The time by which games expire. It is the clock's, except that a leap of hours is left out for
  // a day, so that there is time to put a wrong clock right before it removes anything.
  absl::Time ExpiryTime() const;
  bool check_ins_work() const { return check_ins_work_; }

 private:
  Task<> Serve();
  // Runs on the connection's thread.
  absl::Status CheckInNow(SqlConnection& sql);
  void Learn(const CheckIn& sent, const CheckInResult& result)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  bool HasCheckedInThrough(absl::Time time) const;
  // The time through which a replica must have checked in to end a game at `deadline`.
  absl::Time SafeToEnd(absl::Time deadline) const;

  Background& background_;
  Store& store_;
  const absl::Duration interval_;
  Alarm alarm_;
  std::atomic<bool> check_ins_work_ = false;
  std::atomic<int64_t> upsets_ = 0;

  mutable Mutex mutex_;
  absl::Time last_check_in_ ABSL_GUARDED_BY(mutex_) = absl::UnixEpoch();
  absl::Time recovered_ ABSL_GUARDED_BY(mutex_) =
      absl::InfinitePast();  // InfiniteFuture if it has yet to.
  std::vector<Outage> outages_ ABSL_GUARDED_BY(mutex_);
  RefusalsByGame refusals_ ABSL_GUARDED_BY(mutex_);
  std::set<GameId> unstored_refusals_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
