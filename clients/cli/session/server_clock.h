// The server's time, by which deadlines go, whatever this machine's clock says.
#pragma once

#include <ctime>

#include "absl/time/clock.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::cli {

class ServerClock {
 public:
  // This machine's clock stands in until then, and for a server that does not give its time.
  void Set(const v1::GetGameResponse& answer) {
    if (answer.has_server_time()) at_boot_ = Moment(answer.server_time()) - SinceBoot();
  }

  absl::Time Now() const { return at_boot_ + SinceBoot(); }

 private:
  // It cannot be set, and goes on while the machine sleeps.
  static absl::Duration SinceBoot() {
    timespec time{};
    clock_gettime(CLOCK_BOOTTIME, &time);
    return absl::DurationFromTimespec(time);
  }

  absl::Time at_boot_ = absl::Now() - SinceBoot();
};

}  // namespace tictactoe::cli
