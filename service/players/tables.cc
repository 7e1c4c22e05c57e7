#include "service/players/tables.h"

#include "service/api/convert.h"

namespace tictactoe::service {
namespace {

// A device that has been signed out keeps its row, with no player, so that a late repeat of
// CreatePlayer or RedeemLinkCode cannot bring its token back. A code that has been used names the
// device that used it.
constexpr std::string_view kPlayerTables = R"sql(
  CREATE TABLE players (
    id bytea NOT NULL PRIMARY KEY, name bytea NOT NULL, name_key bytea NOT NULL,
    engine bigint NOT NULL, created bigint NOT NULL,
    chore bigint NOT NULL, chore_name bytea, chore_place bytea);
  CREATE INDEX players_by_name ON players (name_key, id);
  CREATE TABLE devices (
    token bytea NOT NULL PRIMARY KEY, player bytea, since bigint NOT NULL, erased bigint NOT NULL,
    endpoint bytea, pushed_for bytea);
  CREATE INDEX devices_by_player ON devices (player, since);
  CREATE TABLE link_codes (
    code bytea NOT NULL PRIMARY KEY, player bytea NOT NULL, expires bigint NOT NULL,
    max_devices bigint NOT NULL, device bytea);
  CREATE INDEX link_codes_by_player ON link_codes (player);
  CREATE INDEX link_codes_by_expiry ON link_codes (expires);
  CREATE TABLE push_key (id bigint NOT NULL PRIMARY KEY, private_key bytea NOT NULL);
)sql";

static_assert(static_cast<int>(Chore::kErase) == 2, "The statements here have it written in.");

}  // namespace

Schema PlayersSchema() { return {.migrations = {{10, kPlayerTables}}}; }

SqlStatement SelectPlayer(const PlayerId& player) {
  return {"SELECT id, name, engine, created FROM players WHERE id = $1 AND chore <> 2",
          {player.ToBytes()}};
}

SqlStatement SelectPlayerOfDevice(const std::string& device) {
  return {
      "SELECT id, name, engine, created, erased FROM devices "
      "LEFT JOIN players ON id = player WHERE token = $1",
      {device}};
}

Profile ProfileOf(const SqlRow& row) {
  return {.id = IdOf(row[0]),
          .name = std::string(BlobOf(row[1])),
          .engine = IntegerOf(row[2]) != 0,
          .created = TimeOf(row[3])};
}

absl::StatusOr<Profile> ProfileOfDevice(const SqlRows& rows) {
  if (rows.empty()) return NotAPlayerToken();
  if (rows[0][0] == SqlValue())
    return RetiredToken(IntegerOf(rows[0][4]) == 0 ? "signed_out" : "erased");
  return ProfileOf(rows[0]);
}

void WriteProfile(const Profile& profile, v1::Profile& out) {
  out.set_id(profile.id.ToString());
  out.set_name(profile.name);
  out.set_engine(profile.engine);
  WriteTime(profile.created, *out.mutable_create_time());
}

absl::StatusOr<Profiles> FindPlayers(SqlConnection& sql, std::span<const PlayerId> ids) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      SelectAmong(sql, "SELECT id, name, engine, created FROM players WHERE chore <> 2 AND id",
                  ids));
  Profiles profiles;
  for (const SqlRow& row : rows) WriteProfile(ProfileOf(row), profiles[IdOf(row[0])]);
  return profiles;
}

SqlStatement ForgetOldRetiredDevices(absl::Time now) {
  return {"DELETE FROM devices WHERE player IS NULL AND since < $1", {TimeOrNull(now - kIdleLife)}};
}

SqlStatement PlayerIsThere(const PlayerId& player) {
  return {"UPDATE players SET chore = chore WHERE id = $1 AND chore <> 2 AND condition_held()",
          {player.ToBytes()},
          SqlStatement::kCondition};
}

SqlStatements BeginErasureIfHeld(const PlayerId& player, absl::Time now) {
  const Job job = {kPlayerJob, player.ToBytes(), now};
  return {{"UPDATE players SET chore = 2, name = $2, name_key = $2, chore_name = NULL "
           "WHERE id = $1 AND condition_held()",
           {player.ToBytes(), std::string()}},
          {"UPDATE devices SET player = NULL, since = $2, erased = 1, endpoint = NULL, "
           "pushed_for = NULL WHERE player = $1 AND condition_held()",
           {player.ToBytes(), TimeOrNull(now)}},
          {"DELETE FROM link_codes WHERE player = $1 AND condition_held()", {player.ToBytes()}},
          MoveJob(job),
          LeaveJobIfHeld(job)};
}

}  // namespace tictactoe::service
