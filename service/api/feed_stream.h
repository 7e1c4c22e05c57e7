// One WatchFeed call. The store is the only queue: it sends one page while it reads the next.
#pragma once

#include "service/api/exchange.h"
#include "service/store/feed_pages.h"
#include "service/store/store.h"
#include "service/watch/hub.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

class FeedStream {
 public:
  struct Parts {
    const Clock& clock;
    Store& store;
    Hub& hub;
    FairShare& unsent_bytes;
    absl::Duration heartbeat_interval;
    absl::Duration feed_retention;
  };

  FeedStream(const Parts& parts, const Call& call, Exchange& stream)
      : parts_(parts), call_(call), stream_(stream), reader_(parts.hub) {}

  // Never ends OK, since a feed has no end.
  Task<absl::Status> Run(const v1::WatchFeedRequest& request);

 private:
  struct Page {
    std::vector<Bytes> messages;  // Of the entries that the reader wants.
    FeedMark end;                 // Of the last entry, wanted or not.
    bool full = false;            // Whether more may follow at once.
    std::unique_ptr<FairShare::Holding> memory = std::make_unique<FairShare::Holding>();
  };

  Task<absl::StatusOr<Page>> ReadFirstPage(const v1::WatchFeedRequest& request);
  Task<absl::StatusOr<Page>> ReadPage(FeedMark after);
  Task<> ReadAhead(FeedMark after, absl::StatusOr<Page>& page);
  // Each gives the page after the one that it sends.
  Task<absl::StatusOr<Page>> SendWhileReading(Page page);
  Task<absl::StatusOr<Page>> SendAndWait(Page page);
  // Sends a heartbeat too, if one is due.
  Task<absl::Status> Send(Page page);
  Task<absl::Status> SendHeartbeat();
  // Keeps the feed, and so this reader's cursor, from being forgotten. With `start`, see KeepFeed.
  Task<absl::Status> KeepAlive(bool start);
  bool IsWanted(const FeedItem& item) const;
  Bytes Encode(const FeedItem& item);
  // Forgets every game but those of `items` that have versions to come.
  void KeepOnlyUnfinishedGames(std::span<const FeedItem> items);

  const Parts parts_;
  const Call& call_;
  Exchange& stream_;
  Hub::FeedReader reader_;
  FeedId feed_;
  Labels labels_;
  FeedMark mark_;  // Of the last entry sent or passed over.
  int entries_to_read_ = 64;
  SteadyTime heartbeat_time_;
  SteadyTime keep_alive_time_;
  // The same games as loaded and as last encoded, so that each next version is one event away.
  GamesById loaded_;
  absl::flat_hash_map<GameId, Game> encoded_;
};

}  // namespace tictactoe::service
