#include "service/watch/hub.h"

namespace tictactoe::service {

Hub::Hub(int64_t max_watchers)
    : max_watchers_(max_watchers), thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

absl::Status Hub::Add(const std::shared_ptr<Watcher>& watcher) {
  const std::scoped_lock lock(mutex_);
  if (closed_) return ShuttingDown();
  if (watchers_ >= max_watchers_) return LimitReached("max_watchers", max_watchers_);
  topics_[watcher->id()].watchers.emplace(watcher.get(), watcher);
  ++watchers_;
  return absl::OkStatus();
}

void Hub::Remove(Watcher& watcher) {
  const std::scoped_lock lock(mutex_);
  const auto topic = topics_.find(watcher.id());
  if (topic == topics_.end()) return;
  alarms_.erase({watcher.alarm_, &watcher});
  watchers_ -= static_cast<int64_t>(topic->second.watchers.erase(&watcher));
  if (topic->second.watchers.empty()) topics_.erase(topic);
}

void Hub::SetAlarm(Watcher& watcher, SteadyTime time) {
  const std::scoped_lock lock(mutex_);
  const auto topic = topics_.find(watcher.id());
  if (topic == topics_.end() || !topic->second.watchers.contains(&watcher)) return;
  alarms_.erase({watcher.alarm_, &watcher});
  watcher.alarm_ = time;
  const auto alarm = alarms_.emplace(time, &watcher).first;
  if (alarm == alarms_.begin()) wake_.notify_one();
}

GamePtr Hub::Publish(GamePtr game) {
  const std::scoped_lock lock(mutex_);
  const auto found = topics_.find(game->id());
  if (found == topics_.end()) return game;
  Topic& topic = found->second;
  if (!topic.newest || topic.newest->version() < game->version()) {
    topic.newest = std::move(game);
    Queue(found->first, topic);
  }
  return topic.newest;
}

void Hub::End(const GameId& id, const absl::Status& why) {
  const std::scoped_lock lock(mutex_);
  if (const auto topic = topics_.find(id); topic != topics_.end()) {
    topic->second.end = why;
    Queue(id, topic->second);
  }
}

void Hub::EndAll(const absl::Status& why) {
  const std::scoped_lock lock(mutex_);
  for (auto& [id, topic] : topics_) {
    topic.end = why;
    Queue(id, topic);
  }
}

void Hub::Close() {
  {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
  }
  EndAll(ShuttingDown());
}

bool Hub::IsWatched(const GameId& id) const {
  const std::scoped_lock lock(mutex_);
  return topics_.contains(id);
}

std::vector<std::pair<GameId, int>> Hub::Watched() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::pair<GameId, int>> watched;
  for (const auto& [id, topic] : topics_) {
    if (topic.newest) watched.emplace_back(id, topic.newest->version());
  }
  return watched;
}

int64_t Hub::watchers() const {
  const std::scoped_lock lock(mutex_);
  return watchers_;
}

void Hub::Queue(const GameId& id, Topic& topic) {
  if (std::exchange(topic.queued, true)) return;
  changed_.push_back(id);
  wake_.notify_one();
}

void Hub::Serve(const std::stop_token& stop) {
  const auto next_alarm = [&] {
    return alarms_.empty() ? SteadyTime::max() : alarms_.begin()->first;
  };
  std::unique_lock lock(mutex_);
  while (!stop.stop_requested()) {
    const SteadyTime alarm = next_alarm();
    wake_.wait_until(lock, stop, alarm, [&] { return !changed_.empty() || next_alarm() < alarm; });
    if (!changed_.empty()) Deliver(lock);
    if (next_alarm() <= std::chrono::steady_clock::now()) Ring(lock);
  }
}

void Hub::Deliver(std::unique_lock<std::mutex>& lock) {
  const auto found = topics_.find(changed_.front());
  changed_.pop_front();
  if (found == topics_.end()) return;
  Topic& topic = found->second;
  topic.queued = false;
  const GamePtr game = topic.newest;
  const absl::Status end = std::exchange(topic.end, absl::OkStatus());
  std::vector<std::shared_ptr<Watcher>> watchers;
  watchers.reserve(topic.watchers.size());
  for (const auto& [address, watcher] : topic.watchers) watchers.push_back(watcher);

  lock.unlock();
  for (const std::shared_ptr<Watcher>& watcher : watchers) {
    if (game) watcher->OnGame(game);
    if (!end.ok()) watcher->OnEnd(end);
  }
  watchers.clear();
  lock.lock();
}

void Hub::Ring(std::unique_lock<std::mutex>& lock) {
  Watcher* address = alarms_.extract(alarms_.begin()).value().second;
  std::shared_ptr<Watcher> watcher = topics_.at(address->id()).watchers.at(address);
  lock.unlock();
  watcher->OnAlarm();
  watcher.reset();
  lock.lock();
}

}  // namespace tictactoe::service
