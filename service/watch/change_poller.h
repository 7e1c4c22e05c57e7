// Finds in the store what this server has not been told: other replicas' changes to watched games
// and feeds, and changes of its own whose answer was lost.
#pragma once

#include "service/base/background.h"
#include "service/store/feeds.h"
#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

class ChangePoller {
 public:
  ChangePoller(Background& background, Store& store, Hub& hub, absl::Duration poll_interval)
      : background_(background), store_(store), hub_(hub), poll_interval_(poll_interval) {}

  // Goes on until the background is stopped. If the store stays unreadable, it ends every watch,
  // since a silent stream would say that nothing has happened.
  void Start() { background_.Repeat(std::bind_front(&ChangePoller::Poll, this)); }
  // Looks at a game or a feed that may have changed, without waiting for a poll. It never blocks.
  void Hint(const GameId& id);

 private:
  Task<absl::Duration> Poll(const Call& call);
  Task<absl::Status> PollGames(const Call& call);
  Task<absl::Status> PollFeeds(const Call& call);
  Task<> Reload(GameId id);

  Background& background_;
  Store& store_;
  Hub& hub_;
  const absl::Duration poll_interval_;
  int64_t failed_commits_seen_ = 0;
  bool last_poll_failed_ = false;
  std::map<FeedId, int64_t> last_places_;
};

}  // namespace tictactoe::service
