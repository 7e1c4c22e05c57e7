// One WatchFeed call. The store is the only queue: it reads a page, sends it, and reads the next.
#pragma once

#include "absl/container/flat_hash_map.h"
#include "service/api/exchange.h"
#include "service/store/feed.h"
#include "service/store/read_pool.h"
#include "service/watch/hub.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

class FeedStream {
 public:
  struct Parts {
    const Clock& clock;
    ReadPool& reads;
    Hub& hub;
    absl::Duration heartbeat_interval;
    absl::Duration poll_interval;  // How often to read without being woken.
  };

  FeedStream(const Parts& parts, const Call& call, Exchange& stream)
      : parts_(parts), call_(call), stream_(stream), reader_(parts.hub) {}

  // Never ends OK, since a feed has no end.
  Task<absl::Status> Run(const v1::WatchFeedRequest& request);

 private:
  using Page = std::vector<FeedItem>;

  // Sets the mark, and gives the page after it.
  Task<absl::StatusOr<Page>> Start(const v1::WatchFeedRequest& request);
  Task<absl::StatusOr<Page>> ReadPage();
  Task<absl::Status> SendPage(Page page);
  Task<absl::Status> SendHeartbeat();
  bool IsWanted(const FeedItem& item) const;
  Bytes Encode(const FeedItem& item);

  const Parts parts_;
  const Call& call_;
  Exchange& stream_;
  Hub::FeedReader reader_;
  FeedId feed_;
  Labels labels_;
  FeedMark mark_;  // Of the last entry sent or passed over.
  SteadyTime heartbeat_time_;
  // The page's games as last sent, so that each next version is one event away.
  absl::flat_hash_map<GameId, Game> sent_;
};

}  // namespace tictactoe::service
