#include "service/players/accounts.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"

namespace tictactoe::service {

Task<absl::StatusOr<Profile>> Accounts::Create(const Call& call, const std::string& device,
                                               const Profile& profile) {
  const std::string id = profile.id.ToBytes();
  const SqlValue created = TimeOrNull(profile.created);
  const SqlStatements statements = {
      {"INSERT INTO devices (token, player, since, erased) VALUES ($1, $2, $3, 0) "
       "ON CONFLICT DO NOTHING",
       {device, id, created},
       SqlStatement::kCondition},
      {"INSERT INTO players (id, name, name_key, engine, created, chore) "
       "SELECT $1, $2, $3, $4, $5, 0 WHERE condition_held()",
       {id, profile.name, absl::AsciiStrToLower(profile.name), profile.engine ? 1 : 0, created}},
      LeaveJobIfHeld({kPlayerJob, id, profile.created + kIdleLife}),
      SelectPlayerOfDevice(device)};
  const auto create = [&](SqlConnection& sql) {
    return sql.Transact(SqlConnection::kWrite,
                        std::span(statements).last(sql.HasRoom() ? statements.size() : 1));
  };
  CO_ASSIGN_OR_RETURN(const auto results, co_await store_.committer.Write(call, create));
  if (results.back().rows.empty()) co_return DiskNearlyFull(0);
  co_return ProfileOfDevice(results.back().rows);
}

Task<absl::StatusOr<SqlRows>> Accounts::Read(const Call& call, SqlStatement query) {
  const auto read = [&query](SqlConnection& sql) { return sql.Query(query); };
  co_return co_await store_.reads.Query(call, read);
}

Task<absl::StatusOr<Profile>> Accounts::Find(const Call& call, const PlayerId& player) {
  CO_ASSIGN_OR_RETURN(const SqlRows rows, co_await Read(call, SelectPlayer(player)));
  if (rows.empty()) co_return PlayerNotFound();
  co_return ProfileOf(rows[0]);
}

Task<absl::StatusOr<Profile>> Accounts::FindByDevice(const Call& call, const std::string& device) {
  CO_ASSIGN_OR_RETURN(const SqlRows rows, co_await Read(call, SelectPlayerOfDevice(device)));
  co_return ProfileOfDevice(rows);
}

Task<absl::StatusOr<Identity>> Accounts::Identify(const Call& call, std::string_view token,
                                                  Roster::Age age) {
  const std::string device = HashOfSecret(token);
  if (age == Roster::kRecent) {
    if (std::optional<Identity> known = cache_.Find(device)) co_return *std::move(known);
  }
  const TokenCache::Ticket ticket = cache_.NewTicket();
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await FindByDevice(call, device));
  const Identity identity = {profile.id, profile.name};
  cache_.Put(device, identity, ticket);
  co_return identity;
}

Task<absl::StatusOr<Accounts::NamePage>> Accounts::List(const Call& call,
                                                        const std::string& name_prefix,
                                                        const std::optional<NamePlace>& from,
                                                        int size) {
  const std::string prefix = absl::AsciiStrToLower(name_prefix);
  const NamePlace first = from && from->name_key >= prefix ? *from : NamePlace{prefix, {}};
  const SqlStatement query = {
      "SELECT id, name, engine, created, name_key FROM players "
      "WHERE (name_key, id) >= ($1, $2) AND name_key < $3 AND chore <> 2 "
      "ORDER BY name_key, id LIMIT $4",
      {first.name_key, first.id.ToBytes(), prefix + '\xff', size + 1}};
  CO_ASSIGN_OR_RETURN(SqlRows rows, co_await Read(call, query));
  NamePage page;
  if (std::ssize(rows) > size) {
    page.next = NamePlace{std::string(BlobOf(rows.back()[4])), IdOf(rows.back()[0])};
    rows.pop_back();
  }
  std::ranges::transform(rows, std::back_inserter(page.profiles), ProfileOf);
  co_return page;
}

Task<absl::Status> Accounts::Describe(const Call& call, const Profile& profile, v1::Profile& out) {
  Profiles one;
  WriteProfile(profile, one[profile.id]);
  if (directory_.add_ratings) {
    const auto add = [&](SqlConnection& sql) { return directory_.add_ratings(sql, one); };
    CO_RETURN_IF_ERROR(co_await store_.reads.Query(call, add));
  }
  out = one[profile.id];
  co_return absl::OkStatus();
}

Task<absl::Status> Accounts::AnnounceName(const Call& call, const PlayerId& player) {
  std::vector<TopicId> topics;
  const auto find = [&](SqlConnection& sql) -> absl::Status {
    for (const Directory::Part& part : directory_.parts) {
      if (!part.topics) continue;
      ASSIGN_OR_RETURN(const std::vector<TopicId> more, part.topics(sql, player));
      topics.insert(topics.end(), more.begin(), more.end());
    }
    return absl::OkStatus();
  };
  CO_RETURN_IF_ERROR(co_await store_.reads.SlowQuery(call, find));
  if (topics.empty()) co_return absl::OkStatus();
  co_return (co_await notices_.Write(call, SqlStatements(), topics)).status();
}

Task<absl::StatusOr<Profile>> Accounts::Rename(const Call& call, const Actor& actor,
                                               const std::string& name) {
  const std::string id = actor.player.ToBytes();
  SqlStatements statements = {
      {"UPDATE players SET name = $2, name_key = $3 WHERE id = $1 AND condition_held()",
       {id, name, absl::AsciiStrToLower(name)}},
      SelectPlayer(actor.player)};
  if (!actor.device) {
    // By then no replica remembers the old name, to give it to a new game.
    const Job job = {kPlayerJob, id, call.arrival + 2 * absl::FromChrono(TokenCache::kLife)};
    statements.push_back(
        {"UPDATE players SET chore = $2, chore_name = $3, chore_place = NULL "
         "WHERE id = $1 AND condition_held()",
         {id, static_cast<int>(Chore::kRename), name}});
    statements.push_back(MoveJob(job));
  }
  const std::vector<TopicId> topics = {PlayerTopic(actor.player)};
  CO_ASSIGN_OR_RETURN(const auto results, co_await WriteAs(call, actor, statements, topics));
  CO_RETURN_IF_ERROR(co_await AnnounceName(call, actor.player));
  co_return ProfileOf(results[1].rows[0]);
}

Task<absl::Status> Accounts::SignOut(const Call& call, const Actor& actor, bool other_devices) {
  const std::string id = actor.player.ToBytes();
  SqlStatements statements = {
      {absl::StrCat("UPDATE devices SET player = NULL, since = $3, endpoint = NULL, "
                    "pushed_for = NULL WHERE player = $1 AND condition_held() AND token ",
                    other_devices ? "<> $2" : "= $2"),
       {id, actor.device.value_or(""), TimeOrNull(call.arrival)}},
      ForgetOldRetiredDevices(call.arrival)};
  if (other_devices) {
    statements.push_back({"DELETE FROM link_codes WHERE player = $1 AND condition_held()", {id}});
  }
  const std::vector<TopicId> topics = {PlayerTopic(actor.player), DevicesTopic(actor.player)};
  co_return (co_await WriteAs(call, actor, statements, topics)).status();
}

Task<absl::Status> Accounts::SetEndpoint(const Call& call, const Actor& actor,
                                         const std::string& endpoint) {
  const SqlStatements statements = {
      {"UPDATE devices SET endpoint = $2 WHERE token = $1 AND condition_held()",
       {actor.device.value_or(""), endpoint.empty() ? SqlValue() : endpoint}}};
  co_return (co_await WriteAs(call, actor, statements)).status();
}

Task<absl::Status> Accounts::Delete(const Call& call, const Actor& actor) {
  const SqlStatements statements = BeginErasureIfHeld(actor.player, call.arrival);
  const std::vector<TopicId> topics = {PlayerTopic(actor.player), DevicesTopic(actor.player)};
  co_return (co_await WriteAs(call, actor, statements, topics)).status();
}

Task<absl::StatusOr<std::vector<SqlResult>>> Accounts::WriteAs(const Call& call, const Actor& actor,
                                                               SqlStatements statements,
                                                               std::vector<TopicId> topics) {
  SqlStatements all = {{.kind = SqlStatement::kStartOfConditions}, PlayerIsThere(actor.player)};
  if (actor.device) {
    all.push_back(
        {"UPDATE devices SET since = since WHERE token = $1 AND player = $2 AND condition_held()",
         {*actor.device, actor.player.ToBytes()},
         SqlStatement::kCondition});
  }
  const std::ptrdiff_t checks = std::ssize(all);
  std::ranges::move(statements, std::back_inserter(all));
  const bool changes_identity = !topics.empty();
  auto results = co_await notices_.Write(call, std::move(all), std::move(topics));
  if (changes_identity) cache_.Clear();
  CO_RETURN_IF_ERROR(results.status());
  if ((*results)[checks - 1].changed == 0) {
    if (actor.device) CO_RETURN_IF_ERROR((co_await FindByDevice(call, *actor.device)).status());
    co_return PlayerNotFound();
  }
  results->erase(results->begin(), results->begin() + checks);
  co_return results;
}

}  // namespace tictactoe::service
