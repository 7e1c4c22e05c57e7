#include "service/watch/hub.h"

#include <algorithm>
#include <limits>

#include "absl/strings/str_format.h"

namespace tictactoe::service {

namespace {

// Waking this many costs a move no more than handing the work to another thread does.
constexpr size_t kFewCursors = 4;

// Whether the shorter is an earlier version of the longer. Event times make one comparison enough.
bool ShareAHistory(const Game& one, const Game& other) {
  const int shared = std::min(one.version(), other.version());
  return one.events()[shared - 1] == other.events()[shared - 1];
}

}  // namespace

void Hub::Publish(const GamePtr& game, const GamePtr& known_before) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(game->id());
  if (topic != topics_.end()) Advance(topic->second, game, known_before);
}

void Hub::Advance(Topic& topic, const GamePtr& game, const GamePtr& known_before) {
  if (topic.newest) {
    const bool went_back = known_before && known_before->version() > game->version() &&
                           ShareAHistory(*known_before, *topic.newest) &&
                           topic.newest->version() >= known_before->version();
    if (went_back || !ShareAHistory(*game, *topic.newest)) {
      EndCursorsAhead(topic, *game);
    } else if (game->version() <= topic.newest->version()) {
      // A player's seat can be renamed or erased with no new version.
      if (game->version() == topic.version() && game->has_players()) topic.newest = game;
      return;
    }
  }
  topic.newest = game;
  if (topic.cursors.size() <= kFewCursors) {
    RingCursors(topic);
    return;
  }
  if (std::exchange(topic.wake_posted, true)) return;
  loops_.front()->Post([this, id = game->id()] { Wake(id); });
}

// Clang cannot tell that a cursor's hub is this one.
void Hub::EndCursorsAhead(Topic& topic, const Game& restored) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  const auto fork = std::ranges::mismatch(restored.events(), topic.newest->events()).in1;
  const auto versions_kept = fork - restored.events().begin();
  for (Cursor* cursor : topic.cursors) {
    if (cursor->next_version_ - 1 <= versions_kept) continue;
    cursor->next_version_ = std::numeric_limits<int>::max();
    const absl::Status refusal =
        Refuse(Reason::kVersionAhead,
               "The store has gone back to before the last version that this watch was sent. Watch "
               "again from version 0.");
    cursor->end_ = WithFact(refusal, "version", restored.version());
  }
}

void Hub::Wake(const GameId& id) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(id);
  if (topic == topics_.end()) return;
  topic->second.wake_posted = false;
  RingCursors(topic->second);
}

void Hub::RingCursors(const Topic& topic) {
  for (Cursor* cursor : topic.cursors) cursor->alarm_.Ring();
}

const GamePtr& Hub::Cursor::newest() const { return removed_ ? removed_ : topic_->second.newest; }

GamePtr Hub::Cursor::game() const {
  const MutexLock lock(hub_.mutex_);
  return newest();
}

bool Hub::Cursor::HasSomething() const {
  const MutexLock lock(hub_.mutex_);
  return (newest() && next_version_ <= newest()->version()) || !end_.ok();
}

absl::StatusOr<Hub::Cursor::Version> Hub::Cursor::Take(const Call& call) {
  if (call.stop.stop_requested()) return absl::CancelledError();
  const MutexLock lock(hub_.mutex_);
  if (newest() && next_version_ <= newest()->version()) {
    return Version{newest(), next_version_++, /*is_private=*/removed_ != nullptr};
  }
  if (!end_.ok()) return end_;
  return Version{nullptr, next_version_ - 1};
}

bool Hub::Cursor::AtEnd() const {
  const MutexLock lock(hub_.mutex_);
  return newest() && newest()->state() == GameState::kFinished &&
         next_version_ == newest()->version() + 1;
}

absl::Status Hub::Cursor::Open(const GameId& id) {
  const MutexLock lock(hub_.mutex_);
  if (hub_.closed_) return ShuttingDown();
  topic_ = hub_.topics_.try_emplace(id).first;
  std::list<Cursor*>& cursors = topic_->second.cursors;
  place_ = cursors.insert(cursors.end(), this);
  known_at_open_ = topic_->second.newest;
  open_ = true;
  return absl::OkStatus();
}

absl::Status Hub::Cursor::Start(const GamePtr& loaded, int from_version) {
  const MutexLock lock(hub_.mutex_);
  hub_.Advance(topic_->second, loaded, std::exchange(known_at_open_, nullptr));
  const int version = topic_->second.newest->version();
  if (from_version > version + 1) {
    const absl::Status refusal =
        Refuse(Reason::kVersionAhead,
               absl::StrFormat("The game is at version %d, so from_version can be at most %d.",
                               version, version + 1));
    return WithFact(refusal, "version", version);
  }
  next_version_ = from_version == 0 ? version : from_version;
  return absl::OkStatus();
}

absl::Status Hub::Cursor::StartBeforeCreation() {
  if (known_at_open_) return GameNotFound();
  const MutexLock lock(hub_.mutex_);
  next_version_ = 1;
  return absl::OkStatus();
}

void Hub::Cursor::StartAfterRemoval(const GamePtr& last, int from_version) {
  const MutexLock lock(hub_.mutex_);
  removed_ = last;
  next_version_ = from_version;
  end_ = GameNotFound();
}

Hub::Cursor::~Cursor() {
  if (!open_) return;
  const MutexLock lock(hub_.mutex_);
  topic_->second.cursors.erase(place_);
  if (topic_->second.cursors.empty()) hub_.topics_.erase(topic_);
}

void Hub::End(const GameId& id, const absl::Status& why) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(id);
  if (topic != topics_.end()) EndCursors(topic->second, why);
}

// Clang cannot tell that a reader's hub is this one.
void Hub::EndAll(const absl::Status& why) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  const MutexLock lock(mutex_);
  for (const auto& [feed, reader] : feed_readers_) {
    reader->end_.Update(why);
    reader->alarm_.Ring();
  }
  for (auto& [id, topic] : topics_) EndCursors(topic, why);
}

// Clang cannot tell that a cursor's hub is this one.
void Hub::EndCursors(Topic& topic, const absl::Status& why) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  for (Cursor* cursor : topic.cursors) {
    cursor->end_.Update(why);
    cursor->alarm_.Ring();
  }
}

void Hub::Close() {
  {
    const MutexLock lock(mutex_);
    closed_ = true;
  }
  EndAll(ShuttingDown());
}

bool Hub::IsWatched(const GameId& id) const {
  const MutexLock lock(mutex_);
  return topics_.contains(id);
}

GamePtr Hub::Newest(const GameId& id) const {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(id);
  return topic == topics_.end() ? nullptr : topic->second.newest;
}

std::vector<std::pair<GameId, int>> Hub::Watched() const {
  const MutexLock lock(mutex_);
  std::vector<std::pair<GameId, int>> watched;
  watched.reserve(topics_.size());
  for (const auto& [id, topic] : topics_) watched.emplace_back(id, topic.version());
  return watched;
}

std::vector<GameId> Hub::WatchedFeeds() const {
  const MutexLock lock(mutex_);
  std::vector<GameId> feeds;
  for (const auto& [feed, reader] : feed_readers_) {
    if (feeds.empty() || feeds.back() != feed) feeds.push_back(feed);
  }
  return feeds;
}

// Clang cannot tell that a reader's hub is this one.
void Hub::WakeFeed(const GameId& feed) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  const MutexLock lock(mutex_);
  for (auto [reader, end] = feed_readers_.equal_range(feed); reader != end; ++reader) {
    reader->second->woken_ = true;
    reader->second->alarm_.Ring();
  }
}

absl::Status Hub::FeedReader::Open(const GameId& feed) {
  const MutexLock lock(hub_.mutex_);
  if (hub_.closed_) return ShuttingDown();
  place_ = hub_.feed_readers_.emplace(feed, this);
  return absl::OkStatus();
}

Task<absl::StatusOr<bool>> Hub::FeedReader::Wait(const Call& call, SteadyTime until) {
  co_await alarm_.Wait(until, call.stop);
  if (call.stop.stop_requested()) co_return absl::CancelledError();
  const MutexLock lock(hub_.mutex_);
  CO_RETURN_IF_ERROR(end_);
  co_return std::exchange(woken_, false);
}

Hub::FeedReader::~FeedReader() {
  if (!place_) return;
  const MutexLock lock(hub_.mutex_);
  hub_.feed_readers_.erase(*place_);
}

}  // namespace tictactoe::service
