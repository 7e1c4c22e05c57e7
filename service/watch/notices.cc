#include "service/watch/notices.h"

namespace tictactoe::service {

void Notices::Start() {
  if (!store_.shared) return;
  background_.Repeat(std::bind_front(&Notices::Poll, this));
  background_.Repeat(std::bind_front(&Notices::Trim, this));
}

void Notices::Close() {
  {
    const MutexLock lock(mutex_);
    closed_ = true;
  }
  RingAll(ShuttingDown());
}

Task<absl::StatusOr<std::vector<SqlResult>>> Notices::Write(const Call& call,
                                                            SqlStatements statements,
                                                            std::vector<TopicId> topics) {
  AddLog(topics, statements);
  const auto write = [&statements](SqlConnection& sql) -> absl::StatusOr<std::vector<SqlResult>> {
    if (statements.empty()) return std::vector<SqlResult>();
    return sql.Transact(SqlConnection::kWrite, statements);
  };
  absl::StatusOr<std::vector<SqlResult>> results = co_await store_.committer.Write(call, write);
  Announce(topics);
  co_return results;
}

void Notices::Announce(std::span<const TopicId> topics) {
  for (const TopicId& topic : topics) {
    Ring(topic);
    relay_(topic);
    log_has_grown_ = true;
  }
}

// Clang cannot tell that a reader's notices are these.
void Notices::Ring(const TopicId& topic) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  const MutexLock lock(mutex_);
  for (auto [reader, end] = readers_.equal_range(topic); reader != end; ++reader) {
    reader->second->news_ = true;
    reader->second->alarm_.Ring();
  }
}

void Notices::RingAll(const absl::Status& end) ABSL_NO_THREAD_SAFETY_ANALYSIS {
  const MutexLock lock(mutex_);
  for (const auto& [topic, reader] : readers_) {
    reader->news_ = true;
    reader->end_.Update(end);
    reader->alarm_.Ring();
  }
}

bool Notices::HasReaders() const {
  const MutexLock lock(mutex_);
  return !readers_.empty();
}

Task<absl::Duration> Notices::Poll(const Call& call) {
  if (!HasReaders()) {
    log_.LosePlace();
    co_return poll_interval_;
  }
  const auto read = [this](SqlConnection& sql) {
    return log_.Read(sql, background_.clock().SteadyNow());
  };
  const absl::StatusOr<NoticeLogReader::News> news = co_await store_.reads.Query(call, read);
  // A silent stream would say that nothing has happened.
  if (!news.ok() && last_poll_failed_ && !background_.stopping()) RingAll(news.status());
  last_poll_failed_ = !news.ok();
  if (!news.ok()) {
    log_.LosePlace();
    co_return poll_interval_ / 4;
  }
  if (news->lost_place) RingAll(absl::OkStatus());
  for (const TopicId& topic : news->topics) Ring(topic);
  co_return poll_interval_;
}

Task<absl::Duration> Notices::Trim(const Call& call) {
  constexpr absl::Duration kTrimInterval = absl::Seconds(10);
  if (log_has_grown_.exchange(false))
    (co_await store_.committer.Write(call, TrimNoticeLog)).IgnoreError();
  co_return kTrimInterval;
}

Notices::Reader::Reader(Notices& notices, const TopicId& topic, Alarm& alarm)
    : notices_(notices), alarm_(alarm) {
  const MutexLock lock(notices_.mutex_);
  place_ = notices_.readers_.emplace(topic, this);
  if (notices_.closed_) end_ = ShuttingDown();
}

Notices::Reader::~Reader() {
  const MutexLock lock(notices_.mutex_);
  notices_.readers_.erase(place_);
}

absl::StatusOr<bool> Notices::Reader::TakeNews() {
  const MutexLock lock(notices_.mutex_);
  RETURN_IF_ERROR(end_);
  return std::exchange(news_, false);
}

}  // namespace tictactoe::service
