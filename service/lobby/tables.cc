#include "service/lobby/tables.h"

#include "absl/strings/str_cat.h"

namespace tictactoe::service {
namespace {

// `listed_in` is the id of the room, and NULL for a challenge. `closed` is NULL while it is open.
constexpr std::string_view kLobbyTables = R"sql(
  CREATE TABLE seeks (
    id bytea NOT NULL PRIMARY KEY, player bytea NOT NULL, pool bytea NOT NULL,
    rating bigint NOT NULL, created bigint NOT NULL, room bytea NOT NULL, opponent bytea,
    ultimate bigint NOT NULL, most_boards bigint NOT NULL, rated bigint NOT NULL,
    initial bigint NOT NULL, increment bigint NOT NULL, per_move bigint NOT NULL,
    first_move bigint NOT NULL, forgives bigint NOT NULL, state bigint NOT NULL,
    listed_in bytea, closed bigint, game bytea);
  CREATE INDEX seeks_by_pool ON seeks (pool, created) WHERE closed IS NULL;
  CREATE INDEX seeks_by_room ON seeks (listed_in, created) WHERE closed IS NULL;
  CREATE INDEX seeks_by_player ON seeks (player, closed);
  CREATE INDEX seeks_by_opponent ON seeks (opponent, closed) WHERE opponent IS NOT NULL;
  CREATE INDEX seeks_by_age ON seeks (closed) WHERE closed IS NOT NULL;
  CREATE TABLE quick_games (
    player bytea NOT NULL, game bytea NOT NULL, began bigint NOT NULL, PRIMARY KEY (player, game));
)sql";

constexpr const char* kSeekColumns =
    "id, player, pool, rating, created, room, opponent, ultimate, most_boards, rated, initial, "
    "increment, per_move, first_move, forgives, state";

constexpr absl::Duration kClosedSeeksKept = absl::Hours(24);
// A game that has been damaged never ends, and must not keep its players from others for ever.
constexpr absl::Duration kLongestQuickGame = absl::Hours(6);

Seek SeekOfRow(const SqlRow& row) {
  const auto is_set = [&row](size_t column) { return IntegerOf(row[column]) != 0; };
  const auto span = [&row](size_t column) { return absl::Microseconds(IntegerOf(row[column])); };
  const auto id = [&row](size_t column) { return GameId::FromBytes(BlobOf(row[column])); };
  const SeekTerms terms = {.rules = {is_set(7) ? Variant::kUltimate : Variant::kClassic,
                                     is_set(8) ? Tiebreak::kMostBoards : Tiebreak::kNone},
                           .time_control = {.initial = span(10),
                                            .increment = span(11),
                                            .per_move = span(12),
                                            .first_move = span(13),
                                            .forgive_outages = is_set(14)},
                           .rated = is_set(9),
                           .room = std::string(BlobOf(row[5])),
                           .opponent = id(6)};
  return {.id = IdOf(row[0]),
          .player = IdOf(row[1]),
          .terms = terms,
          .pool = IdOf(row[2]),
          .rating = static_cast<int>(IntegerOf(row[3])),
          .created = TimeOf(row[4]),
          .state = static_cast<SeekState>(IntegerOf(row[15])),
          .game = id(16)};
}

}  // namespace

Schema LobbySchema() { return {.migrations = {{12, kLobbyTables}}}; }

void AddTopicsOf(const Seek& seek, std::vector<TopicId>& topics) {
  const std::optional<PlayerId>& opponent = seek.terms.opponent;
  topics.push_back(PlayerTopic(seek.player));
  topics.push_back(opponent ? PlayerTopic(*opponent) : LobbyTopic(RoomIdOf(seek.terms.room)));
}

absl::StatusOr<std::vector<Seek>> SelectSeeks(SqlConnection& sql, const std::string& where,
                                              SqlRow parameters) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({absl::StrCat("SELECT ", kSeekColumns, ", game FROM seeks WHERE ", where),
                 std::move(parameters)}));
  std::vector<Seek> seeks;
  std::ranges::transform(rows, std::back_inserter(seeks), SeekOfRow);
  return seeks;
}

absl::Status SeekNotFound() {
  return Refuse(Reason::kSeekNotFound, "There is no such seek. A closed one is kept for a day.");
}

absl::StatusOr<Seek> FindSeek(SqlConnection& sql, const GameId& id) {
  ASSIGN_OR_RETURN(const std::vector<Seek> seeks, SelectSeeks(sql, "id = $1", {id.ToBytes()}));
  if (seeks.empty()) return SeekNotFound();
  return seeks[0];
}

SqlStatement InsertSeekIfHeld(const Seek& seek) {
  const SeekTerms& terms = seek.terms;
  const TimeControl& control = terms.time_control;
  const auto flag = [](bool set) { return set ? 1 : 0; };
  return {
      absl::StrCat(
          "INSERT INTO seeks (", kSeekColumns, ", listed_in) SELECT ", Placeholders(15),
          ", 0, $16 WHERE condition_held() AND (SELECT count(*) FROM seeks WHERE player = $2 "
          "AND closed IS NULL) < ",
          kMostOpenSeeks, " ON CONFLICT DO NOTHING"),
      {seek.id.ToBytes(), seek.player.ToBytes(), seek.pool.ToBytes(), seek.rating,
       TimeOrNull(seek.created), terms.room,
       terms.opponent ? terms.opponent->ToBytes() : SqlValue(),
       flag(terms.rules.variant == Variant::kUltimate),
       flag(terms.rules.tiebreak == Tiebreak::kMostBoards), flag(terms.rated),
       absl::ToInt64Microseconds(control.initial), absl::ToInt64Microseconds(control.increment),
       absl::ToInt64Microseconds(control.per_move), absl::ToInt64Microseconds(control.first_move),
       flag(control.forgive_outages), terms.opponent ? SqlValue() : RoomIdOf(terms.room).ToBytes()},
      SqlStatement::kCondition};
}

SqlStatement CloseSeek(const GameId& id, SeekState state, absl::Time now) {
  return {"UPDATE seeks SET state = $2, closed = $3 WHERE id = $1 AND closed IS NULL",
          {id.ToBytes(), static_cast<int>(state), TimeOrNull(now)}};
}

SqlStatement ForgetOldClosedSeeks(absl::Time now) {
  return {"DELETE FROM seeks WHERE closed < $1", {TimeOrNull(now - kClosedSeeksKept)}};
}

void AddTaking(const Seek& seek, const GameId& game, absl::Time now, Riders& riders) {
  riders.conditions.push_back(
      {"UPDATE seeks SET rating = rating WHERE id = $1 AND closed IS NULL AND condition_held()",
       {seek.id.ToBytes()}});
  riders.writes.push_back(
      {"UPDATE seeks SET state = $2, closed = $3, game = $4 "
       "WHERE id = $1 AND condition_held()",
       {seek.id.ToBytes(), static_cast<int>(SeekState::kPaired), TimeOrNull(now), game.ToBytes()}});
}

SqlStatement IsInNoQuickGame(const PlayerId& player, const GameId& seek, absl::Time now) {
  return {
      "UPDATE seeks SET rating = rating WHERE id = $2 AND condition_held() "
      "AND NOT EXISTS (SELECT 1 FROM quick_games WHERE player = $1 AND began > $3)",
      {player.ToBytes(), seek.ToBytes(), TimeOrNull(now - kLongestQuickGame)}};
}

absl::StatusOr<std::map<PlayerId, absl::Time>> FindQuickGames(SqlConnection& sql,
                                                              std::span<const PlayerId> players,
                                                              absl::Time now) {
  ASSIGN_OR_RETURN(const SqlRows rows,
                   SelectAmong(sql, "SELECT player, began FROM quick_games WHERE player", players));
  std::map<PlayerId, absl::Time> latest;
  for (const SqlRow& row : rows) {
    if (TimeOf(row[1]) <= now - kLongestQuickGame) continue;
    latest[IdOf(row[0])] = std::max(latest[IdOf(row[0])], TimeOf(row[1]));
  }
  return latest;
}

void AddLobbyRiders(Change& change) {
  const Game& game = change.game();
  const Settings& settings = game.settings();
  if (settings.room) change.topics.push_back(LobbyTopic(*settings.room));
  if (!settings.time_control.is_quick() || settings.has_bot()) return;
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId> player = game.player(mark);
    if (player && change.Enters(GameState::kInProgress)) {
      change.riders.writes.push_back(
          {"INSERT INTO quick_games (player, game, began) SELECT $1, $2, $3 "
           "WHERE condition_held() ON CONFLICT DO NOTHING",
           {player->ToBytes(), game.id().ToBytes(), TimeOrNull(game.update_time())}});
    } else if (player && change.Leaves(GameState::kInProgress)) {
      change.riders.writes.push_back(
          {"DELETE FROM quick_games WHERE player = $1 AND game = $2 AND condition_held()",
           {player->ToBytes(), game.id().ToBytes()}});
    }
  }
}

}  // namespace tictactoe::service
