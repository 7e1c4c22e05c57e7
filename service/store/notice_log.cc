#include "service/store/notice_log.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr int64_t kNoticesKept = 10'000;
// More than there can be transactions under way.
constexpr int64_t kMostUncommitted = 256;
// Far longer than a transaction may last. A number that is still missing then was rolled back.
constexpr std::chrono::seconds kLongestCommit(30);

}  // namespace

Schema NoticeLogSchema() {
  return {
      .migrations = {{8, "CREATE TABLE notices (id INTEGER PRIMARY KEY, topics BLOB NOT NULL);",
                      "CREATE TABLE notices (id bigserial PRIMARY KEY, topics bytea NOT NULL);"}},
      .special_tables = {"notices"}};
}

SqlStatement LogNotice(std::span<const TopicId> topics) {
  std::string bytes;
  for (const TopicId& topic : topics) bytes += topic.ToBytes();
  return {"INSERT INTO notices (topics) VALUES ($1)", {bytes}};
}

absl::Status TrimNoticeLog(SqlConnection& sql) {
  return sql
      .Write({"DELETE FROM notices WHERE id <= (SELECT max(id) FROM notices) - $1", {kNoticesKept}})
      .status();
}

absl::StatusOr<NoticeLogReader::News> NoticeLogReader::Read(SqlConnection& sql, SteadyTime now) {
  News news = {.lost_place = !last_};
  if (!last_) {
    ASSIGN_OR_RETURN(const SqlRows newest, sql.Query({"SELECT max(id) FROM notices"}));
    last_ = std::max<int64_t>(IntegerOf(newest[0][0]) - kMostUncommitted, 0);
    passed_over_.clear();
  }
  const int64_t first = passed_over_.empty() ? *last_ : passed_over_.begin()->first;
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT id, topics FROM notices WHERE id >= $1 ORDER BY id", {first}}));

  // The last row that was read is gone if the log has been trimmed past it, or restored.
  const auto is_last = [this](const SqlRow& row) { return IntegerOf(row[0]) == *last_; };
  if (!news.lost_place && *last_ > 0 && std::ranges::none_of(rows, is_last)) {
    LosePlace();
    return Read(sql, now);
  }

  for (const SqlRow& row : rows) {
    const int64_t id = IntegerOf(row[0]);
    if (id <= *last_ && passed_over_.erase(id) == 0) continue;
    for (int64_t missing = std::max(*last_ + 1, id - kMostUncommitted); missing < id; ++missing) {
      passed_over_[missing] = now + kLongestCommit;
    }
    last_ = std::max(*last_, id);
    const std::string_view bytes = BlobOf(row[1]);
    for (size_t at = 0; at < bytes.size(); at += sizeof(TopicId)) {
      news.topics.push_back(
          TopicId::FromBytes(bytes.substr(at, sizeof(TopicId))).value_or(TopicId()));
    }
  }
  std::erase_if(passed_over_, [now](const auto& entry) { return entry.second < now; });
  return news;
}

}  // namespace tictactoe::service
