#include "service/lobby/views.h"

#include "absl/strings/str_cat.h"
#include "service/api/convert.h"

namespace tictactoe::service {
namespace {

constexpr int kSeeksShown = 50;
constexpr int kLiveGamesShown = 12;
constexpr int kMostCounted = 10'000;
constexpr absl::Duration kClosedSeeksShown = absl::Minutes(1);

void WriteSeek(const Seek& seek, const Profiles& profiles, v1::Seek& out) {
  const SeekTerms& terms = seek.terms;
  out.set_id(seek.id.ToString());
  *out.mutable_player() = profiles.at(seek.player);
  out.set_variant(ToProto(terms.rules.variant));
  out.set_tiebreak(ToProto(terms.rules.tiebreak));
  if (terms.time_control.has_clock())
    WriteTimeControl(terms.time_control, *out.mutable_time_control());
  out.set_rated(terms.rated);
  out.set_room(terms.room);
  if (terms.opponent) out.set_opponent_id(terms.opponent->ToString());
  if (terms.opponent && profiles.contains(*terms.opponent)) {
    *out.mutable_opponent() = profiles.at(*terms.opponent);
  }
  if (seek.game) out.set_game_id(seek.game->ToString());
  out.set_state(static_cast<v1::SeekState>(static_cast<int>(seek.state) + 1));
  WriteTime(seek.created, *out.mutable_create_time());
}

}  // namespace

absl::Status WriteSeeks(SqlConnection& sql, const Directory& directory, std::span<const Seek> seeks,
                        SeekList& out) {
  std::set<PlayerId> players;
  for (const Seek& seek : seeks)
    players.insert({seek.player, seek.terms.opponent.value_or(seek.player)});
  ASSIGN_OR_RETURN(const Profiles profiles,
                   directory.FindProfiles(sql, std::vector(players.begin(), players.end())));
  for (const Seek& seek : seeks) {
    if (profiles.contains(seek.player)) WriteSeek(seek, profiles, *out.Add());
  }
  return absl::OkStatus();
}

absl::Status WriteSeeksOf(SqlConnection& sql, const Directory& directory, const PlayerId& player,
                          absl::Time now, SeekList& out) {
  // Each side has a limit of its own, so that a flood of challenges hides none of the player's
  // seeks.
  const auto newest_of = [](const char* column, int limit) {
    return absl::StrCat("SELECT id FROM (SELECT id FROM seeks WHERE ", column,
                        " = $1 AND (closed IS NULL OR closed > $2) ",
                        "ORDER BY closed IS NULL DESC, created DESC LIMIT ", limit, ") AS part");
  };
  ASSIGN_OR_RETURN(
      const std::vector<Seek> seeks,
      SelectSeeks(sql,
                  absl::StrCat("id IN (", newest_of("player", 3 * kMostOpenSeeks), " UNION ALL ",
                               newest_of("opponent", 20), ") ORDER BY created DESC"),
                  {player.ToBytes(), TimeOrNull(now - kClosedSeeksShown)}));
  return WriteSeeks(sql, directory, seeks, out);
}

absl::Status WriteLobby(SqlConnection& sql, const Directory& directory, const Retention& retention,
                        const GameId& room, v1::WatchLobbyResponse& out) {
  const std::string is_open = "listed_in = $1 AND closed IS NULL";
  ASSIGN_OR_RETURN(
      const std::vector<Seek> seeks,
      SelectSeeks(sql, is_open + " ORDER BY created DESC LIMIT $2", {room.ToBytes(), kSeeksShown}));
  RETURN_IF_ERROR(WriteSeeks(sql, directory, seeks, *out.mutable_seeks()));
  out.set_seek_count(out.seeks_size());
  if (std::ssize(seeks) == kSeeksShown) {
    ASSIGN_OR_RETURN(const SqlRows count,
                     sql.Query({"SELECT count(*) FROM seeks WHERE " + is_open, {room.ToBytes()}}));
    out.set_seek_count(static_cast<int>(IntegerOf(count[0][0])));
  }

  const Verifier owner = OwnerOfVenue(room);
  const ListQuery live = {
      .owner = owner, .states = {GameState::kInProgress}, .size = kLiveGamesShown};
  ASSIGN_OR_RETURN(const Page page, ListPage(sql, live, retention));
  for (const GamePtr& game : page.games) WriteGame(*game, *out.add_games());
  out.set_game_count(out.games_size());
  if (page.next) {
    ASSIGN_OR_RETURN(const int count,
                     CountListed(sql, owner, GameState::kInProgress, kMostCounted));
    out.set_game_count(count);
  }
  return directory.show_tournaments ? directory.show_tournaments(sql, room, out) : absl::OkStatus();
}

}  // namespace tictactoe::service
