// The pauses between one call's attempts to commit.
#pragma once

#include <algorithm>

#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"
#include "service/game/refusal.h"

namespace tictactoe::service {

class Backoff {
 public:
  Backoff(Loop& loop, const Call& call) : loop_(loop), call_(call) {}

  // Waits after a conflict, longer each time. Fails once the caller is about to give up.
  Task<absl::Status> Pause() {
    // A conflict or two is another's progress. More is a row that someone has locked.
    constexpr int kPromptAttempts = 3;
    constexpr absl::Duration kLongestWait = absl::Seconds(30);  // For a call with no deadline.
    if (++conflicts_ < kPromptAttempts) co_return absl::OkStatus();
    const Clock& clock = loop_.clock();
    if (give_up_ == kNever) give_up_ = std::min(call_.AnswerBy(clock), clock.After(kLongestWait));
    if (clock.SteadyNow() >= give_up_) {
      co_return Refuse(
          Reason::kStoreUnavailable,
          "This game is locked in the store, and nothing was changed. Repeat the call.");
    }
    const absl::Duration pause = absl::Milliseconds(1 << std::min(conflicts_ - kPromptAttempts, 6));
    Alarm alarm(loop_);
    co_await alarm.Wait(std::min(clock.After(pause), give_up_), call_.stop);
    co_return call_.CheckWanted(clock);
  }

 private:
  Loop& loop_;
  const Call& call_;
  int conflicts_ = 0;
  SteadyTime give_up_ = kNever;
};

}  // namespace tictactoe::service
