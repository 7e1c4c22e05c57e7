#include "service/players/chores.h"

#include "absl/strings/str_cat.h"
#include "service/players/seats.h"

namespace tictactoe::service {
namespace {

constexpr int kGamesAtOnce = 32;

// The bounds of the names of all a player's indexes.
SqlRow IndexRangeOf(const PlayerId& player) {
  const std::string prefix = IndexPrefix(Verifier::OfPlayer(player));
  return {prefix, prefix + '\xff'};
}

}  // namespace

Task<absl::StatusOr<absl::Time>> Chores::Run(const Call& call, const Job& job) {
  const auto find = [&job](SqlConnection& sql) {
    return sql.Query(
        {"SELECT id, chore, chore_name, chore_place, created FROM players WHERE id = $1",
         {job.key}});
  };
  CO_ASSIGN_OR_RETURN(const SqlRows rows, co_await parts_.store.reads.Query(call, find));
  if (rows.empty()) co_return JobRunner::kDone;
  Work work = {.player = IdOf(rows[0][0]),
               .chore = static_cast<Chore>(IntegerOf(rows[0][1])),
               .name = std::string(BlobOf(rows[0][2]))};
  if (work.chore == Chore::kNone)
    co_return co_await EraseIfIdle(call, work.player, TimeOf(rows[0][4]));

  // An erasure keeps no place, since each game that is done leaves the player's list.
  if (work.chore == Chore::kRename) work.place = ReadPageToken(std::string(BlobOf(rows[0][3])));
  CO_ASSIGN_OR_RETURN(const bool finished, co_await RewriteSome(call, work));
  if (work.chore == Chore::kRename) {
    CO_RETURN_IF_ERROR(co_await NoteRenaming(call, work, finished));
  } else if (finished) {
    CO_RETURN_IF_ERROR(co_await EraseFromFeatures(call, work.player));
    CO_RETURN_IF_ERROR(co_await FinishErasure(call, job, work.player));
  }
  if (finished) parts_.upkeep.NoteErasure();
  co_return call.arrival;
}

Task<absl::StatusOr<absl::Time>> Chores::EraseIfIdle(const Call& call, const PlayerId& player,
                                                     absl::Time created) {
  if (parts_.outages.ExpiryTime() < created + kIdleLife) {
    co_return std::max(created + kIdleLife, call.arrival + absl::Minutes(1));
  }
  std::string is_idle =
      "id = $3 AND NOT EXISTS (SELECT 1 FROM listings WHERE name >= $1 AND name < $2)";
  for (const Directory::Part& part : parts_.directory.parts) {
    if (part.table_that_keeps.empty()) continue;
    absl::StrAppend(&is_idle, " AND NOT EXISTS (SELECT 1 FROM ", part.table_that_keeps,
                    " WHERE player = $3)");
  }
  SqlRow parameters = IndexRangeOf(player);
  parameters.emplace_back(player.ToBytes());
  const auto ask = [&](SqlConnection& sql) {
    return sql.Query({"SELECT 1 FROM players WHERE " + is_idle, parameters});
  };
  CO_ASSIGN_OR_RETURN(const SqlRows idle, co_await parts_.store.reads.SlowQuery(call, ask));
  if (idle.empty()) co_return call.arrival + kIdleLife;

  // A first game may be on its way, so the question is asked again with the player's row locked.
  SqlStatements statements = {
      {.kind = SqlStatement::kStartOfConditions},
      PlayerIsThere(player),
      {"UPDATE players SET chore = chore WHERE condition_held() AND " + is_idle, parameters,
       SqlStatement::kCondition}};
  std::ranges::move(BeginErasureIfHeld(player, call.arrival), std::back_inserter(statements));
  const std::vector<TopicId> topics = {PlayerTopic(player), DevicesTopic(player)};
  CO_RETURN_IF_ERROR((co_await parts_.notices.Write(call, statements, topics)).status());
  co_return call.arrival;
}

Task<absl::StatusOr<bool>> Chores::RewriteSome(const Call& call, Work& work) {
  const Clock& clock = parts_.recorder.clock();
  const auto list = [&work](SqlConnection& sql) {
    return ListKeys(sql, Verifier::OfPlayer(work.player), work.place, kGamesAtOnce);
  };
  for (const SteadyTime end = clock.After(JobRunner::kLease / 2); clock.SteadyNow() < end;) {
    CO_ASSIGN_OR_RETURN(const auto keys, co_await parts_.store.reads.SlowQuery(call, list));
    std::vector<absl::Status> statuses(keys.size());
    TaskGroup rewrites;
    for (size_t i = 0; i < keys.size(); ++i)
      rewrites.Spawn(RewriteInto(call, work, keys[i].id, statuses[i]));
    co_await rewrites.Join();
    for (const absl::Status& status : statuses) CO_RETURN_IF_ERROR(status);
    if (std::ssize(keys) < kGamesAtOnce) co_return true;
    work.place = Before(keys.back());
  }
  co_return false;
}

Task<> Chores::RewriteInto(const Call& call, const Work& work, GameId id, absl::Status& status) {
  status = co_await Rewrite(call, work, id);
  if (absl::IsNotFound(status)) status = absl::OkStatus();
}

Task<absl::Status> Chores::Rewrite(const Call& call, const Work& work, const GameId& id) {
  const bool erases = work.chore == Chore::kErase;
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    const absl::StatusOr<GamePtr> loaded = co_await parts_.store.reads.Load(call, id);
    // Nobody can read a damaged game, and only its removal takes the name out of it.
    if (absl::IsDataLoss(loaded.status())) {
      if (!erases) co_return absl::OkStatus();
      co_return co_await parts_.remover.EraseDamaged(call, id, std::nullopt);
    }
    CO_ASSIGN_OR_RETURN(const GamePtr game, loaded);
    const std::optional<Mark> mark = SeatOfPlayer(*game, work.player);
    if (!mark) co_return absl::OkStatus();

    if (erases && game->state() != GameState::kFinished) {
      Call now = call;
      now.arrival = parts_.recorder.clock().Now();
      const Command withdraw = Withdraw{*mark};
      CO_RETURN_IF_ERROR((co_await parts_.referee.Run(now, id, withdraw)).status());
      continue;
    }
    Change change = {game, std::make_shared<Game>(erases ? game->WithoutPlayer(*mark)
                                                         : game->WithName(*mark, work.name))};
    change.topics = TopicsOfPlayers(*game);
    CO_ASSIGN_OR_RETURN(const bool made, co_await parts_.recorder.Record(call, change));
    if (made) co_return absl::OkStatus();
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

// If an admin has given another name meanwhile, or the player is being erased, this changes
// nothing.
Task<absl::Status> Chores::NoteRenaming(const Call& call, const Work& work, bool finished) {
  SqlStatement note = {"UPDATE players SET chore = 0, chore_name = NULL, chore_place = NULL",
                       {work.player.ToBytes(), work.name}};
  if (!finished && work.place) {
    note.text = "UPDATE players SET chore_place = $3";
    note.parameters.emplace_back(WritePageToken(*work.place));
  }
  note.text += " WHERE id = $1 AND chore_name = $2";
  const auto write = [&note](SqlConnection& sql) { return sql.Write(note); };
  co_return (co_await parts_.store.committer.Write(call, write)).status();
}

Task<absl::Status> Chores::EraseFromFeatures(const Call& call, const PlayerId& player) {
  CO_RETURN_IF_ERROR(co_await parts_.accounts.AnnounceName(call, player));
  for (const Directory::Part& part : parts_.directory.parts) {
    if (part.erase) CO_RETURN_IF_ERROR(co_await part.erase(call, player));
  }
  co_return absl::OkStatus();
}

// The job's key is the last trace of the player, so it goes with their row.
Task<absl::Status> Chores::FinishErasure(const Call& call, const Job& job, const PlayerId& player) {
  const SqlStatements statements = {
      {"DELETE FROM players WHERE id = $1", {job.key}, SqlStatement::kCondition},
      {"DELETE FROM listings WHERE name >= $1 AND name < $2", IndexRangeOf(player)},
      RemoveJobIfHeld(job),
      ForgetOldRetiredDevices(call.arrival)};
  const auto finish = [&statements](SqlConnection& sql) {
    return sql.Transact(SqlConnection::kWrite, statements);
  };
  co_return (co_await parts_.store.committer.Write(call, finish)).status();
}

}  // namespace tictactoe::service
