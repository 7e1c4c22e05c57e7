// The table `notices`, by which replicas learn what has changed without asking about each thing
// that is watched. A row lists the topics of one transaction, and is written in it.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "service/base/clock.h"
#include "service/game/game_id.h"
#include "service/sql/schema.h"

namespace tictactoe::service {

// Names something that can be watched, such as one player's games.
using TopicId = GameId;

Schema NoticeLogSchema();

SqlStatement LogNotice(std::span<const TopicId> topics);
// Removes all but the newest rows.
absl::Status TrimNoticeLog(SqlConnection& sql);

// One replica's place in the log. Rows are numbered as they are written, and can commit in another
// order, so a number that was passed over is looked for again for a while.
class NoticeLogReader {
 public:
  struct News {
    std::vector<TopicId> topics;
    bool lost_place = false;  // If so, anything may have changed. It is so at the first read.
  };

  absl::StatusOr<News> Read(SqlConnection& sql, SteadyTime now);
  void LosePlace() { last_.reset(); }

 private:
  std::optional<int64_t> last_;
  std::map<int64_t, SteadyTime> passed_over_;  // With the time at which to give each up.
};

}  // namespace tictactoe::service
