#include "service/store/presence.h"

#include "service/store/games.h"

namespace tictactoe::service {
namespace {

// `left_at` is NULL while the watch is open.
constexpr std::string_view kPresenceTable = R"sql(
  CREATE TABLE presence (
    topic bytea NOT NULL, seat bigint NOT NULL, replica bytea NOT NULL,
    left_at bigint, excused_until bigint NOT NULL, PRIMARY KEY (topic, seat, replica));
  CREATE INDEX presence_by_departure ON presence (left_at, replica);
)sql";

}  // namespace

Schema PresenceSchema() {
  return {.migrations = {{9, kPresenceTable}}, .special_tables = {"presence"}};
}

SqlStatement SetWhereabouts(const Place& place, const std::string& replica,
                            const Whereabouts& where) {
  return {
      "INSERT INTO presence (topic, seat, replica, left_at, excused_until) "
      "VALUES ($1, $2, $3, $4, $5) ON CONFLICT (topic, seat, replica) "
      "DO UPDATE SET left_at = $4, excused_until = $5",
      {place.topic.ToBytes(), static_cast<int64_t>(place.seat), replica, TimeOrNull(where.left),
       TimeOrNull(where.excused_until)}};
}

absl::StatusOr<std::array<Whereabouts, 2>> FindWhereabouts(SqlConnection& sql,
                                                           const TopicId& topic) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   sql.Query({"SELECT seat, left_at, excused_until FROM presence WHERE topic = $1",
                              {topic.ToBytes()}}));
  std::array<Whereabouts, 2> seats;
  for (const SqlRow& row : rows)
    seats[IntegerOf(row[0]) == 0 ? 0 : 1].Add({TimeOf(row[1]), TimeOf(row[2])});
  return seats;
}

absl::StatusOr<std::map<TopicId, Whereabouts>> FindWhereaboutsOfEach(
    SqlConnection& sql, std::span<const TopicId> topics) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      SelectAmong(sql,
                  "SELECT topic, left_at, excused_until FROM presence WHERE seat = 0 AND topic",
                  topics));
  std::map<TopicId, Whereabouts> found;
  for (const SqlRow& row : rows) found[IdOf(row[0])].Add({TimeOf(row[1]), TimeOf(row[2])});
  return found;
}

SqlStatement ForgetDeparturesBefore(absl::Time time) {
  return {"DELETE FROM presence WHERE left_at < $1", {TimeOrNull(time)}};
}

absl::StatusOr<std::vector<TopicId>> TopicsHeldBy(SqlConnection& sql, const std::string& replica) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT topic FROM presence WHERE left_at IS NULL AND replica = $1", {replica}}));
  std::vector<TopicId> topics;
  for (const SqlRow& row : rows) topics.push_back(IdOf(row[0]));
  return topics;
}

SqlStatement VacateIfHeld(const std::string& replica, const Whereabouts& where) {
  return {
      "UPDATE presence SET left_at = $2, excused_until = $3 "
      "WHERE left_at IS NULL AND replica = $1 AND condition_held()",
      {replica, TimeOrNull(where.left), TimeOrNull(where.excused_until)}};
}

}  // namespace tictactoe::service
