// Tells streams of state when to look again. Such a stream sends how things stand, and so needs no
// cursor: only to know that its topic may have changed, here or on another replica.
#pragma once

#include <map>

#include "service/base/background.h"
#include "service/store/store.h"

namespace tictactoe::service {

// Any thread may call any method.
class Notices {
 public:
  class Reader;

  Notices(Loop& loop, Background& background, Store& store, absl::Duration poll_interval)
      : loop_(loop), background_(background), store_(store), poll_interval_(poll_interval) {}

  // Only before Start. `relay` hints at each announced topic to the other replicas.
  void SetRelay(std::function<void(const TopicId&)> relay) { relay_ = std::move(relay); }
  // While there are readers and other replicas, polls the log, with one statement for them all.
  void Start();
  // Ends all readers with SHUTTING_DOWN, and takes no more.
  void Close();

  // Runs `statements` as one transaction that changes `topics`, and announces those.
  Task<absl::StatusOr<std::vector<SqlResult>>> Write(const Call& call, SqlStatements statements,
                                                     std::vector<TopicId> topics);
  // For work that runs its own transaction: adds what logs `topics`. Announce them afterwards.
  void AddLog(std::span<const TopicId> topics, SqlStatements& statements) const {
    if (store_.shared && !topics.empty()) statements.push_back(LogNotice(topics));
  }
  // After a commit here that has logged `topics`, or may have.
  void Announce(std::span<const TopicId> topics);
  // Wakes this replica's readers of `topic`.
  void Ring(const TopicId& topic);

  // A thread on which streams can wait and encode, without holding up a game.
  Loop& loop() const { return loop_; }

 private:
  using Readers = std::multimap<TopicId, Reader*>;

  Task<absl::Duration> Poll(const Call& call);
  Task<absl::Duration> Trim(const Call& call);
  bool HasReaders() const;
  // Wakes every reader, and ends it too unless `end` is OK.
  void RingAll(const absl::Status& end);

  Loop& loop_;
  Background& background_;
  Store& store_;
  const absl::Duration poll_interval_;
  std::function<void(const TopicId&)> relay_ = [](const TopicId&) {};
  NoticeLogReader log_;
  bool last_poll_failed_ = false;
  std::atomic<bool> log_has_grown_ = false;
  mutable Mutex mutex_;
  Readers readers_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

// Rings `alarm` whenever the topic may have changed. Make it before the first look.
class Notices::Reader {
 public:
  Reader(Notices& notices, const TopicId& topic, Alarm& alarm);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  // Whether to look: at the first call, and if there has been a notice since the last. It fails
  // once notices can no longer be trusted to come.
  absl::StatusOr<bool> TakeNews();

 private:
  friend class Notices;

  Notices& notices_;
  Alarm& alarm_;
  Readers::iterator place_;
  bool news_ ABSL_GUARDED_BY(notices_.mutex_) = true;
  absl::Status end_ ABSL_GUARDED_BY(notices_.mutex_);
};

}  // namespace tictactoe::service
