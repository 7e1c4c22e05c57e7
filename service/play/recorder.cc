#include "service/play/recorder.h"

#include "service/store/feeds.h"

namespace tictactoe::service {

Change Recorder::NewChange(const Call& call, GamePtr before, std::optional<Game>&& after) const {
  Change change = {std::move(before)};
  if (after) {
    after->set_retention(store_.retention().For(*after));
    change.after = std::make_shared<Game>(*std::move(after));
  }
  if (change.game().settings().feed) change.feed_time = call.arrival;
  for (const RiderSource& source : rider_sources_) source(change);
  return change;
}

Task<absl::StatusOr<bool>> Recorder::Record(const Call& call, const Change& change) {
  const absl::StatusOr<bool> made = co_await store_.committer.Commit(call, change);
  if (made.value_or(true)) notices_.Announce(change.topics);  // One that failed may have been made.
  if (!made.ok()) co_return made;
  if (!*made) {
    CO_RETURN_IF_ERROR(co_await CheckHopes(call, change.riders));
    co_return false;
  }
  // Before a removal too, since the news of the last move may still be on its way.
  hub_.Publish(change.after ? change.after : change.before);
  if (!change.after) hub_.End(change.id(), GameNotFound());
  if (change.feed_time) hub_.WakeFeed(FeedOf(change.game().setup().owner));
  for (const Listener& listener : listeners_) listener(call, change);
  co_return true;
}

Task<absl::Status> Recorder::CheckHopes(const Call& call, const Riders& riders) {
  for (const Riders::Hope& hope : riders.hopes) {
    const auto find = [&hope](SqlConnection& sql) { return sql.Query(hope.query); };
    CO_ASSIGN_OR_RETURN(const SqlRows rows, co_await store_.reads.Query(call, find));
    if (rows.empty()) co_return hope.refusal;
  }
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
