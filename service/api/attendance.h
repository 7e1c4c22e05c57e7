// The part of one WatchGame call that is not versions: it keeps the caller's seat present, and
// tells them who else is.
#pragma once

#include <list>

#include "service/api/exchange.h"
#include "service/play/presence_keeper.h"
#include "service/play/roster.h"
#include "service/watch/hub.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

// It rings the cursor's alarm whenever it needs tending.
class Attendance {
 public:
  struct Parts {
    const Clock& clock;
    const Roster& roster;
    PresenceKeeper& presence;
    Notices& notices;
  };

  Attendance(const Parts& parts, const Call& call, const v1::WatchGameRequest& request,
             Hub::Cursor& cursor)
      : parts_(parts), call_(call), request_(request), cursor_(cursor) {}

  // Both of these refuse with BAD_TOKEN if the token has no seat, or has been signed out.
  Task<absl::Status> Start(const GameId& id);
  Task<absl::Status> Tend(Exchange& stream);
  // Hears why the watch is ending.
  void End(const absl::Status& why, bool evicted);

 private:
  Task<absl::Status> CheckToken();
  Task<absl::Status> TakeSeat(const Game& game);
  v1::Presence Describe(const Game& game);

  const Parts parts_;
  const Call& call_;
  const v1::WatchGameRequest& request_;
  Hub::Cursor& cursor_;
  TopicId topic_;
  std::list<PresenceKeeper::Stay> stays_;
  std::optional<Notices::Reader> sign_outs_;
  std::optional<Notices::Reader> comings_and_goings_;
  std::array<Whereabouts, 2> seats_;
  std::optional<std::string> last_sent_;
};

}  // namespace tictactoe::service
