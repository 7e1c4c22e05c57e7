#include "service/watch/hub.h"

#include "absl/strings/str_format.h"

namespace tictactoe::service {

void Hub::Publish(const GamePtr& game) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(game->id());
  if (topic != topics_.end()) Advance(topic->second, game);
}

void Hub::Advance(Topic& topic, const GamePtr& game) {
  if (topic.newest && topic.newest->version() >= game->version()) return;
  const bool first = topic.newest == nullptr;
  topic.newest = game;
  if (first || std::exchange(topic.wake_posted, true)) return;
  loop_.Post([this, id = game->id()] { Wake(id); });
}

void Hub::Wake(const GameId& id) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(id);
  if (topic == topics_.end()) return;
  topic->second.wake_posted = false;
  for (Cursor* cursor : topic->second.cursors) cursor->alarm_.Ring();
}

Task<absl::StatusOr<Hub::Cursor::Version>> Hub::Cursor::Next(const Call& call, SteadyTime until) {
  const Clock& clock = hub_.loop_.clock();
  while (!call.stop.stop_requested()) {
    absl::StatusOr<Version> version = Take();
    if (!version.ok() || version->newest || clock.SteadyNow() >= until) co_return version;
    co_await alarm_.Wait(until, call.stop);
  }
  co_return absl::CancelledError();
}

absl::StatusOr<Hub::Cursor::Version> Hub::Cursor::Take() {
  const MutexLock lock(hub_.mutex_);
  const GamePtr& newest = topic_->second.newest;
  if (next_version_ <= newest->version()) return Version{newest, next_version_++};
  if (!end_.ok()) return end_;
  return Version{nullptr, next_version_ - 1};
}

bool Hub::Cursor::AtEnd() const {
  const MutexLock lock(hub_.mutex_);
  const Game& newest = *topic_->second.newest;
  return newest.state() == GameState::kFinished && next_version_ > newest.version();
}

absl::Status Hub::Cursor::Open(const GameId& id) {
  const MutexLock lock(hub_.mutex_);
  if (hub_.closed_) return ShuttingDown();
  if (hub_.watchers_ >= hub_.max_watchers_) return LimitReached("max_watchers", hub_.max_watchers_);
  topic_ = hub_.topics_.try_emplace(id).first;
  std::list<Cursor*>& cursors = topic_->second.cursors;
  place_ = cursors.insert(cursors.end(), this);
  ++hub_.watchers_;
  open_ = true;
  return absl::OkStatus();
}

absl::Status Hub::Cursor::Start(const GamePtr& loaded, int from_version) {
  const MutexLock lock(hub_.mutex_);
  hub_.Advance(topic_->second, loaded);
  const int version = topic_->second.newest->version();
  if (from_version > version + 1) {
    return Refuse(Reason::kVersionAhead,
                  absl::StrFormat("The game is at version %d, so from_version can be at most %d.",
                                  version, version + 1));
  }
  next_version_ = from_version == 0 ? version : from_version;
  return absl::OkStatus();
}

Hub::Cursor::~Cursor() {
  if (!open_) return;
  const MutexLock lock(hub_.mutex_);
  topic_->second.cursors.erase(place_);
  if (topic_->second.cursors.empty()) hub_.topics_.erase(topic_);
  --hub_.watchers_;
}

void Hub::End(const GameId& id, const absl::Status& why) {
  const MutexLock lock(mutex_);
  const auto topic = topics_.find(id);
  if (topic != topics_.end()) EndCursors(topic->second, why);
}

void Hub::EndAll(const absl::Status& why) {
  const MutexLock lock(mutex_);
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

std::vector<GamePtr> Hub::Watched() const {
  const MutexLock lock(mutex_);
  std::vector<GamePtr> watched;
  for (const auto& [id, topic] : topics_) {
    if (topic.newest) watched.push_back(topic.newest);
  }
  return watched;
}

int64_t Hub::watchers() const {
  const MutexLock lock(mutex_);
  return watchers_;
}

}  // namespace tictactoe::service
