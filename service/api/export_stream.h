// One ExportGames call, which holds one page of games at a time.
#pragma once

#include "service/api/exchange.h"
#include "service/store/read_pool.h"

namespace tictactoe::service {

class ExportStream {
 public:
  struct Parts {
    ReadPool& reads;
    Loop& loop;  // Where records are written.
    FairShare& unsent_bytes;
  };

  ExportStream(const Parts& parts, const Call& call, Exchange& stream)
      : parts_(parts), call_(call), stream_(stream) {}

  // `whose` is an owner or a player, as in a ListQuery.
  Task<absl::Status> Run(const Verifier& whose, const std::string& cursor);

 private:
  Task<absl::Status> Send(std::vector<GamePtr> games);

  const Parts parts_;
  const Call& call_;
  Exchange& stream_;
  bool begun_ = false;
};

}  // namespace tictactoe::service
