#include "service/tournaments/tables.h"

#include "service/sql/tables.h"
#include "service/tournaments/encoding.h"
#include "service/tournaments/rules.h"

namespace tictactoe::service {
namespace {

// `listed_in` is the id of the room, and NULL once it has finished.
constexpr std::string_view kTournamentTables = R"sql(
  CREATE TABLE tournaments (
    id bytea NOT NULL PRIMARY KEY, version bigint NOT NULL, listed_in bytea,
    created bigint NOT NULL, head bytea NOT NULL, body bytea NOT NULL);
  CREATE INDEX tournaments_by_room ON tournaments (listed_in, created) WHERE listed_in IS NOT NULL;
  CREATE TABLE entries (
    player bytea NOT NULL, tournament bytea NOT NULL, playing bigint NOT NULL,
    PRIMARY KEY (player, tournament));
  CREATE TABLE tournament_games (
    game bytea NOT NULL PRIMARY KEY, tournament bytea NOT NULL, made bigint NOT NULL,
    outcome bigint NOT NULL);
  CREATE INDEX tournament_games_by_tournament ON tournament_games (tournament);
)sql";

SqlValue ListedIn(const Tournament& tournament) {
  if (tournament.state == TournamentState::kFinished) return {};
  return RoomIdOf(tournament.terms.room).ToBytes();
}

// For each player, whether WatchPlayer is to show them the tournament.
std::map<PlayerId, bool> EntriesOf(const Tournament& tournament) {
  std::map<PlayerId, bool> entries;
  for (const Entrant& entrant : tournament.entrants) {
    if (!entrant.player) continue;
    entries[*entrant.player] =
        entrant.is_playing() && tournament.state != TournamentState::kFinished;
  }
  return entries;
}

void AddEntryWrites(const Tournament& before, const Tournament& after, SqlStatements& writes) {
  const std::map<PlayerId, bool> old_entries = EntriesOf(before);
  const std::map<PlayerId, bool> entries = EntriesOf(after);
  for (const auto& [player, playing] : old_entries) {
    if (entries.contains(player)) continue;
    writes.push_back(
        {"DELETE FROM entries WHERE player = $1 AND tournament = $2 AND condition_held()",
         {player.ToBytes(), before.id.ToBytes()}});
  }
  for (const auto& [player, playing] : entries) {
    if (old_entries.contains(player) && old_entries.at(player) == playing) continue;
    writes.push_back(
        {"INSERT INTO entries (player, tournament, playing) SELECT $1, $2, $3 WHERE "
         "condition_held() ON CONFLICT (player, tournament) DO UPDATE SET playing = $3",
         {player.ToBytes(), before.id.ToBytes(), playing ? 1 : 0}});
  }
}

absl::Status CheckTournaments(SqlConnection& sql, Findings& findings) {
  if (!findings.tables.contains("tournaments")) return absl::OkStatus();
  return VisitRows(sql, "SELECT id, head, body FROM tournaments", "id", [&](const SqlRows& rows) {
    for (const SqlRow& row : rows) {
      if (DecodeTournament(BlobOf(row[1]), BlobOf(row[2]))) continue;
      findings.Add("tournaments", "a tournament is damaged",
                   {{"tournament", IdOf(row[0]).ToString()}});
    }
    return absl::OkStatus();
  });
}

}  // namespace

Schema TournamentsSchema() {
  return {.migrations = {{13, kTournamentTables}}, .check = CheckTournaments};
}

absl::Status TournamentNotFound() {
  return Refuse(Reason::kTournamentNotFound,
                "There is no such tournament. One that never starts is removed after 30 days.");
}

absl::StatusOr<StoredTournament> LoadTournament(SqlConnection& sql, const GameId& id) {
  // One statement, since each has a snapshot of its own. The tournament's row is the one with no
  // game.
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query(
          {"SELECT NULL, version, 0, head, body FROM tournaments WHERE id = $1 UNION ALL "
           "SELECT game, made, outcome, NULL, NULL FROM tournament_games WHERE tournament = $1",
           {id.ToBytes()}}));
  StoredTournament stored;
  for (const SqlRow& row : rows) {
    if (row[0] != SqlValue()) {
      stored.games[IdOf(row[0])] = {IntegerOf(row[1]) != 0, DecodeOutcome(IntegerOf(row[2]))};
      continue;
    }
    std::optional<Tournament> tournament = DecodeTournament(BlobOf(row[3]), BlobOf(row[4]));
    if (!tournament) {
      return Refuse(Reason::kGameDamaged, "The tournament " + id.ToString() +
                                              " is damaged in the store. Its games are not.");
    }
    stored.tournament = *std::move(tournament);
    stored.version = IntegerOf(row[1]);
  }
  if (stored.version == 0) return TournamentNotFound();
  return stored;
}

absl::StatusOr<std::vector<TournamentHead>> SelectHeads(SqlConnection& sql,
                                                        const std::string& where,
                                                        SqlRow parameters) {
  ASSIGN_OR_RETURN(const SqlRows rows, sql.Query({"SELECT head FROM tournaments WHERE " + where,
                                                  std::move(parameters)}));
  std::vector<TournamentHead> heads;
  for (const SqlRow& row : rows) {
    if (const std::optional<TournamentHead> head = DecodeHead(BlobOf(row[0])))
      heads.push_back(*head);
  }
  return heads;
}

absl::StatusOr<std::vector<GameId>> FindEntries(SqlConnection& sql, const PlayerId& player) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT tournament FROM entries WHERE player = $1", {player.ToBytes()}}));
  std::vector<GameId> ids;
  for (const SqlRow& row : rows) ids.push_back(IdOf(row[0]));
  return ids;
}

SqlStatements InsertTournament(const Tournament& tournament) {
  return {{"INSERT INTO tournaments (id, version, listed_in, created, head, body) "
           "VALUES ($1, 1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
           {tournament.id.ToBytes(), ListedIn(tournament), TimeOrNull(tournament.created),
            EncodeHead(tournament), EncodeBody(tournament)},
           SqlStatement::kCondition},
          LeaveJobNowIfHeld(JobFor(tournament.id))};
}

SqlStatements UpdateTournament(const StoredTournament& before, const Tournament& after) {
  const std::string id = after.id.ToBytes();
  SqlStatements writes = {
      {"UPDATE tournaments SET version = version + 1, listed_in = $3, head = $4, body = $5 "
       "WHERE id = $1 AND version = $2 AND condition_held()",
       {id, before.version, ListedIn(after), EncodeHead(after), EncodeBody(after)},
       SqlStatement::kCondition}};
  AddEntryWrites(before.tournament, after, writes);
  for (const Pairing& pairing : after.pairings) {
    if (!pairing.game) continue;
    const bool has_row = before.games.contains(*pairing.game);
    const bool needs_row = pairing.outcome.result == Result::kNone;
    if (needs_row && !has_row) {
      writes.push_back(
          {"INSERT INTO tournament_games (game, tournament, made, outcome) "
           "SELECT $1, $2, 0, 0 WHERE condition_held()",
           {pairing.game->ToBytes(), id}});
    } else if (has_row && !needs_row) {
      writes.push_back({"DELETE FROM tournament_games WHERE game = $1 AND condition_held()",
                        {pairing.game->ToBytes()}});
    }
  }
  return writes;
}

SqlStatements RemoveTournament(const StoredTournament& stored) {
  SqlStatements writes = {{"DELETE FROM tournaments WHERE id = $1 AND version = $2",
                           {stored.tournament.id.ToBytes(), stored.version},
                           SqlStatement::kCondition}};
  AddEntryWrites(stored.tournament, Tournament(), writes);
  return writes;
}

std::vector<TopicId> TopicsOfChange(const Tournament& before, const Tournament& after) {
  std::vector<TopicId> topics = {StandingsTopic(before.id), BoardsTopic(before.id)};
  if (static_cast<const TournamentHead&>(before) != after) {
    topics.push_back(LobbyTopic(RoomIdOf(before.terms.room)));
  }
  // Each player is not told of each other who joins.
  const bool concerns_all = before.state != after.state || before.round != after.round;
  std::map<PlayerId, bool> entries = EntriesOf(after);
  const std::map<PlayerId, bool> old_entries = EntriesOf(before);
  for (const auto& [player, playing] : old_entries) entries.try_emplace(player, false);
  for (const auto& [player, playing] : entries) {
    const bool was_playing = old_entries.contains(player) && old_entries.at(player);
    if (concerns_all || playing != was_playing) topics.push_back(PlayerTopic(player));
  }
  return topics;
}

Riders RidersOfNewGame(const GameId& game) {
  return {.conditions = {{"UPDATE tournament_games SET made = made WHERE game = $1 AND made = 0 "
                          "AND outcome = 0 AND condition_held()",
                          {game.ToBytes()}}},
          .writes = {{"UPDATE tournament_games SET made = 1 WHERE game = $1 AND condition_held()",
                      {game.ToBytes()}}}};
}

SqlStatement SettleUnmade(const GameId& game, const GameOutcome& outcome) {
  return {"UPDATE tournament_games SET outcome = $2 WHERE game = $1 AND made = 0 AND outcome = 0",
          {game.ToBytes(), EncodeOutcome(outcome)}};
}

bool EndsATournamentGame(const Change& change) {
  return change.game().settings().tournament && change.Leaves(GameState::kInProgress);
}

void AddTournamentRiders(Change& change) {
  const std::optional<GameId>& tournament = change.game().settings().tournament;
  if (!tournament) return;
  change.topics.push_back(BoardsTopic(*tournament));
  if (!change.before) change.topics.push_back(StandingsTopic(*tournament));
  if (!EndsATournamentGame(change)) return;
  change.riders.writes.push_back(
      {"UPDATE tournament_games SET outcome = $2 WHERE game = $1 AND condition_held()",
       {change.id().ToBytes(), EncodeOutcome(OutcomeFor(change.game()))}});
  change.riders.writes.push_back(LeaveJobNowIfHeld(JobFor(*tournament)));
}

}  // namespace tictactoe::service
