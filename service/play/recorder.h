// The one way in which a game's change is stored and made known.
#pragma once

#include <functional>
#include <vector>

#include "service/play/backoff.h"
#include "service/store/store.h"
#include "service/watch/hub.h"
#include "service/watch/notices.h"

namespace tictactoe::service {

class Recorder {
 public:
  // Hears of each change made here, once it is durable. It must not block.
  using Listener = std::function<void(const Call&, const Change&)>;
  // Sees each change before its commit, and may give it riders. It must not block.
  using RiderSource = std::function<void(Change&)>;

  // A call that has to wait for its game sleeps on `loop`.
  Recorder(Loop& loop, Store& store, Hub& hub, Notices& notices)
      : loop_(loop), store_(store), hub_(hub), notices_(notices) {}

  // Only before the first change.
  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }
  void AddRiderSource(RiderSource source) { rider_sources_.push_back(std::move(source)); }

  // `before` is null for a new game, and `after` is nothing for a removal.
  Change NewChange(const Call& call, GamePtr before, std::optional<Game>&& after) const;
  // As Committer::Commit. If the change is made, tells the watchers and the listeners.
  Task<absl::StatusOr<bool>> Record(const Call& call, const Change& change);

  Backoff NewBackoff(const Call& call) const { return {loop_, call}; }
  const Clock& clock() const { return loop_.clock(); }

 private:
  Task<absl::Status> CheckHopes(const Call& call, const Riders& riders);

  Loop& loop_;
  Store& store_;
  Hub& hub_;
  Notices& notices_;
  std::vector<Listener> listeners_;
  std::vector<RiderSource> rider_sources_;
};

}  // namespace tictactoe::service
