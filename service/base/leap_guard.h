// A clock for a server that has no database to check the system's against.
#pragma once

#include <optional>

#include "service/base/clock.h"
#include "service/base/mutex.h"

namespace tictactoe::service {

// When the system's clock leaps, this one runs on as it was, and follows only once the leap has
// lasted. So a clock that is wrong for a moment dates nothing.
class LeapGuard final : public Clock {
 public:
  static constexpr absl::Duration kSmallestLeap = absl::Seconds(2);
  static constexpr absl::Duration kTimeToBelieve = absl::Minutes(5);

  // `last_known` is a time that has surely passed. A system that says it has not is doubted too.
  LeapGuard(const Clock& system, absl::Time last_known);

  absl::Time Now() const override;
  SteadyTime SteadyNow() const override { return system_.SteadyNow(); }

 private:
  const Clock& system_;
  mutable Mutex mutex_;
  mutable absl::Time boot_time_ ABSL_GUARDED_BY(mutex_);
  mutable std::optional<absl::Duration> doubted_since_ ABSL_GUARDED_BY(mutex_);  // An uptime.
  // After a long stop it may be the first reading that is wrong, so a leap back to here is
  // believed.
  std::optional<absl::Time> long_stop_began_;
};

}  // namespace tictactoe::service
