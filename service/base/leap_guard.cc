#include "service/base/leap_guard.h"

#include <algorithm>

namespace tictactoe::service {

LeapGuard::LeapGuard(const Clock& system, absl::Time last_known)
    : system_(system), boot_time_(std::max(system.Now(), last_known) - system.Uptime()) {
  if (system.Now() - last_known > kTimeToBelieve) long_stop_began_ = last_known;
}

absl::Time LeapGuard::Now() const {
  const MutexLock lock(mutex_);
  const absl::Time told = system_.Now();
  const absl::Duration uptime = system_.Uptime();
  const absl::Time kept = boot_time_ + uptime;
  const bool agrees = absl::AbsDuration(told - kept) < kSmallestLeap;
  const bool corrects = long_stop_began_ && told >= *long_stop_began_ && told < kept;
  const bool has_lasted = doubted_since_ && uptime - *doubted_since_ >= kTimeToBelieve;
  if (agrees || corrects || has_lasted) {
    boot_time_ = told - uptime;
    doubted_since_.reset();
    return told;
  }
  if (!doubted_since_) doubted_since_ = uptime;
  return kept;
}

}  // namespace tictactoe::service
