// One ExportGames call, which holds one page of games at a time.
#pragma once

#include "service/api/exchange.h"
#include "service/play/roster.h"
#include "service/store/read_pool.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

class ExportStream {
 public:
  struct Parts {
    ReadPool& reads;
    const Roster& roster;
    Loop& loop;  // Where records are written.
    FairShare& unsent_bytes;
  };

  ExportStream(const Parts& parts, const Call& call, Exchange& stream)
      : parts_(parts), call_(call), stream_(stream) {}

  Task<absl::Status> Run(const v1::ExportGamesRequest& request);

 private:
  Task<absl::Status> Send(std::vector<GamePtr> games);

  const Parts parts_;
  const Call& call_;
  Exchange& stream_;
  bool begun_ = false;
};

}  // namespace tictactoe::service
