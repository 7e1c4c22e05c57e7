#include "service/players/link_codes.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace tictactoe::service {
namespace {

// Crockford's base 32, which leaves out I, L, O and U.
constexpr std::string_view kCodeAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
// The bytes of a UUID that hold nothing but chance.
constexpr auto kRandomBytes = std::to_array<size_t>({0, 1, 2, 3, 4, 5, 9, 10, 11, 12, 13, 14});
constexpr int kUnusedCodesKept = 4;
constexpr int kMaxDevices = 64;
// A code that was used is remembered for this long after it expires, for the sake of repeats.
constexpr absl::Duration kRepeatTime = absl::Hours(1);

std::string CodeFrom(const GameId& random) {
  std::string code;
  for (const size_t place : kRandomBytes)
    code += kCodeAlphabet[random.bytes[place] % kCodeAlphabet.size()];
  return code;
}

absl::StatusOr<std::string> ReadCode(const std::string& typed) {
  std::string code =
      absl::StrReplaceAll(absl::AsciiStrToUpper(typed), {{"O", "0"}, {"I", "1"}, {"L", "1"}});
  std::erase_if(code, [](char c) { return c == '-' || absl::ascii_isspace(c); });
  if (code.size() != kRandomBytes.size() ||
      code.find_first_not_of(kCodeAlphabet) != std::string::npos) {
    return InvalidField("code", "Give the 12 letters and digits that the other device shows.");
  }
  return code;
}

absl::Status BadCode() {
  return Refuse(Reason::kBadToken,
                "This code is wrong, has been used or is over ten minutes old. Get a new one from "
                "the other device.");
}

}  // namespace

Task<absl::StatusOr<std::string>> LinkCodes::Create(const Call& call, const Actor& actor) {
  const std::string code = CodeFrom(new_id_());
  const std::string player = actor.player.ToBytes();
  // An admin's code is for someone who has lost their devices, and so cannot sign any out.
  const int64_t max_devices = actor.device ? kMaxDevices : INT64_MAX;
  const SqlStatements statements = {
      {"DELETE FROM link_codes WHERE player = $1 AND device IS NULL AND condition_held() "
       "AND code NOT IN (SELECT code FROM link_codes WHERE player = $1 AND device IS NULL "
       "ORDER BY expires DESC LIMIT $2)",
       {player, kUnusedCodesKept - 1}},
      {"INSERT INTO link_codes (code, player, expires, max_devices) "
       "SELECT $1, $2, $3, $4 WHERE condition_held()",
       {HashOfSecret(code), player, TimeOrNull(call.arrival + kLife), max_devices}},
      {"DELETE FROM link_codes WHERE expires < $1", {TimeOrNull(call.arrival - kRepeatTime)}}};
  CO_RETURN_IF_ERROR((co_await accounts_.WriteAs(call, actor, statements)).status());
  co_return code;
}

Task<absl::StatusOr<Profile>> LinkCodes::Redeem(const Call& call, const std::string& typed,
                                                const std::string& device) {
  CO_ASSIGN_OR_RETURN(const std::string code, ReadCode(typed));
  const std::string hash = HashOfSecret(code);
  const auto find = [&hash](SqlConnection& sql) {
    return sql.Query({"SELECT player FROM link_codes WHERE code = $1", {hash}});
  };
  CO_ASSIGN_OR_RETURN(const SqlRows givers, co_await store_.reads.Query(call, find));
  if (givers.empty()) co_return BadCode();

  const Actor giver = {IdOf(givers[0][0]), std::nullopt};
  const std::string player = giver.player.ToBytes();
  const SqlValue now = TimeOrNull(call.arrival);
  const SqlStatements statements = {
      {"UPDATE link_codes SET device = $2 WHERE code = $1 AND device IS NULL AND expires > $3 "
       "AND NOT EXISTS (SELECT 1 FROM devices WHERE token = $2) "
       "AND (SELECT count(*) FROM devices WHERE player = $4) < max_devices AND condition_held()",
       {hash, device, now, player},
       SqlStatement::kCondition},
      {"INSERT INTO devices (token, player, since, erased) SELECT $1, $2, $3, 0 "
       "WHERE condition_held() ON CONFLICT DO NOTHING",
       {device, player, now}},
      {"SELECT 1 FROM link_codes WHERE code = $1 "
       "AND (device = $2 OR (device IS NULL AND expires > $3))",
       {hash, device, now}},
      SelectPlayerOfDevice(device)};
  const auto results = co_await accounts_.WriteAs(call, giver, statements);
  if (absl::IsNotFound(results.status())) co_return BadCode();
  CO_RETURN_IF_ERROR(results.status());

  const bool code_is_good = !(*results)[2].rows.empty();
  const SqlRows& holders = (*results)[3].rows;
  if (!code_is_good) co_return BadCode();
  if (holders.empty()) {
    co_return AtLimit("devices", kMaxDevices,
                      "This player has as many devices as they may. Sign the others out first.");
  }
  CO_ASSIGN_OR_RETURN(const Profile holder, ProfileOfDevice(holders));
  if (holder.id != giver.player) {
    co_return InvalidField("player_token", "It is another player's. Choose a new random one.");
  }
  co_return holder;
}

}  // namespace tictactoe::service
