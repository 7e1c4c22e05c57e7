// The table `presence`: for each seat that is being watched or lately was, a row for each replica
// that the watch was on.
#pragma once

#include <array>
#include <compare>

#include "service/store/notice_log.h"

namespace tictactoe::service {

Schema PresenceSchema();

// Where someone can be present: one of a game's two seats, or the one seat of a player.
struct Place {
  TopicId topic;
  size_t seat = 0;

  friend auto operator<=>(const Place&, const Place&) = default;
};

struct Whereabouts {
  static constexpr absl::Time kPresent = absl::InfiniteFuture();

  void Add(const Whereabouts& other) {
    left = std::max(left, other.left);
    excused_until = std::max(excused_until, other.excused_until);
  }

  absl::Time left = absl::UnixEpoch();           // Or kPresent.
  absl::Time excused_until = absl::UnixEpoch();  // Later than `left` if that was by our fault.
};

SqlStatement SetWhereabouts(const Place& place, const std::string& replica,
                            const Whereabouts& where);
// Over all replicas.
absl::StatusOr<std::array<Whereabouts, 2>> FindWhereabouts(SqlConnection& sql,
                                                           const TopicId& topic);
// The same for the first seat of each topic. One that has no rows is left out.
absl::StatusOr<std::map<TopicId, Whereabouts>> FindWhereaboutsOfEach(
    SqlConnection& sql, std::span<const TopicId> topics);

SqlStatement ForgetDeparturesBefore(absl::Time time);

absl::StatusOr<std::vector<TopicId>> TopicsHeldBy(SqlConnection& sql, const std::string& replica);
// Has everyone on a replica that has gone leave, if the transaction's last condition held.
SqlStatement VacateIfHeld(const std::string& replica, const Whereabouts& where);

}  // namespace tictactoe::service
