// Where the features around players meet, so that none includes another. Each fills its own part
// before the first call, and the rest work without it.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "service/base/call.h"
#include "service/base/task.h"
#include "service/play/secrets.h"
#include "service/store/notice_log.h"
#include "tictactoe/v1/lobby_service.pb.h"
#include "tictactoe/v1/player_service.pb.h"

namespace tictactoe::service {

// Changes when anything that WatchPlayer shows does.
inline TopicId PlayerTopic(const PlayerId& player) { return DeriveId(player, "player"); }

// Changes when anything that WatchLobby shows of the room does.
inline TopicId LobbyTopic(const GameId& room) { return DeriveId(room, "lobby"); }

using Profiles = std::map<PlayerId, v1::Profile>;

// Whatever takes a SqlConnection runs on that connection's thread.
struct Directory {
  // What a feature keeps about a player, beside their games. Any of these may be empty.
  struct Part {
    // Adds to what WatchPlayer shows.
    std::function<absl::Status(SqlConnection&, const PlayerId&, v1::WatchPlayerResponse&)> show =
        {};
    // Gives the topics of whatever else shows the player's name.
    std::function<absl::StatusOr<std::vector<TopicId>>(SqlConnection&, const PlayerId&)> topics =
        {};
    // Takes the player out of what is stored, after their games have ended. It may run again.
    std::function<Task<absl::Status>(const Call&, const PlayerId&)> erase = {};
    // A table with a column `player`, in which a row keeps a player who has no game.
    std::string table_that_keeps = {};
  };

  // With their ratings. Those who are gone, or are being erased, are left out.
  absl::StatusOr<Profiles> FindProfiles(SqlConnection& sql, std::span<const PlayerId> ids) const {
    if (!find_players) return Profiles();
    ASSIGN_OR_RETURN(Profiles profiles, find_players(sql, ids));
    if (add_ratings) RETURN_IF_ERROR(add_ratings(sql, profiles));
    return profiles;
  }

  // From the players' feature. The second is a condition that also locks the player's row.
  std::function<absl::StatusOr<Profiles>(SqlConnection&, std::span<const PlayerId>)> find_players;
  std::function<SqlStatement(const PlayerId&)> player_is_there;

  // From the ratings' feature.
  std::function<absl::Status(SqlConnection&, Profiles&)> add_ratings;
  std::function<Task<absl::Status>(const Call&, const v1::ListPlayersRequest&,
                                   v1::ListPlayersResponse&)>
      list_ladder;

  // From the tournaments' feature: adds a room's to what WatchLobby shows.
  std::function<absl::Status(SqlConnection&, const GameId& room, v1::WatchLobbyResponse&)>
      show_tournaments;

  std::vector<Part> parts;
};

// A newcomer's, if they have none.
inline double RatingValueOf(const v1::Profile& profile, v1::Variant variant) {
  for (const v1::Rating& rating : profile.ratings()) {
    if (rating.variant() == variant) return rating.value();
  }
  return Rating().value;
}

}  // namespace tictactoe::service
