#include "service/tournaments/director.h"

#include "absl/strings/str_cat.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

bool IsToBeMade(const StoredTournament::GameRow& row) {
  return !row.made && row.outcome.result == Result::kNone;
}

absl::Time NextStepOf(const Tournament& tournament, absl::Time now) {
  const absl::Time start = tournament.terms.start_time;
  const bool awaits_start = tournament.state == TournamentState::kOpen && start > now;
  return std::min(awaits_start ? start : JobRunner::kDone, ExpiryOf(tournament));
}

std::vector<PlayerId> PlayersIn(const Tournament& tournament, std::span<const Pairing> pairings) {
  std::vector<PlayerId> players;
  for (const Pairing& pairing : pairings) {
    for (const Mark mark : kMarks) {
      const std::optional<PlayerId>& player = tournament.entrants[pairing.entrant(mark)].player;
      if (player) players.push_back(*player);
    }
  }
  return players;
}

Arrangement ArrangementOf(const Tournament& tournament, const Pairing& pairing,
                          const Profiles& profiles) {
  Arrangement game = {.id = *pairing.game,
                      .venue = VenueOfTournament(tournament.id),
                      .settings = SettingsOf(tournament, pairing),
                      .riders = RidersOfNewGame(*pairing.game)};
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId>& player = tournament.entrants[pairing.entrant(mark)].player;
    game.players[Index(mark)] = player;
    if (player) game.settings.seats[Index(mark)].name = profiles.at(*player).name();
  }
  return game;
}

}  // namespace

Tournament Director::CaughtUp(const StoredTournament& stored) const {
  Tournament tournament = stored.tournament;
  for (const auto& [game, row] : stored.games) {
    if (row.outcome.result != Result::kNone) NoteOutcome(tournament, game, row.outcome);
  }
  CarryOn(tournament, parts_.loop.clock().Now(), parts_.new_id);
  return tournament;
}

absl::StatusOr<bool> Director::Write(SqlConnection& sql, SqlStatements statements, size_t decisive,
                                     const std::vector<TopicId>& topics) const {
  parts_.notices.AddLog(topics, statements);
  const auto results = sql.Transact(SqlConnection::kWrite, statements);
  parts_.notices.Announce(topics);  // One that failed may have been made.
  RETURN_IF_ERROR(results.status());
  return (*results)[decisive].changed == 1;
}

// It reads and writes in one turn on the connection, so that a crowd who join at once do not
// conflict with each other.
Task<absl::Status> Director::Apply(const Call& call, const GameId& id, const Edit& edit,
                                   std::optional<PlayerId> newcomer) {
  absl::Status answer;
  const auto attempt = [&](SqlConnection& sql) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const StoredTournament stored, LoadTournament(sql, id));
    Tournament after = stored.tournament;
    answer = edit(after);
    if (!answer.ok() || after == stored.tournament) return true;
    CarryOn(after, parts_.loop.clock().Now(), parts_.new_id);
    SqlStatements statements = {{.kind = SqlStatement::kStartOfConditions}};
    if (newcomer) {
      ASSIGN_OR_RETURN(const Profiles found, parts_.directory.find_players(sql, {&*newcomer, 1}));
      if (found.empty()) return PlayerNotFound();
      statements.push_back(parts_.directory.player_is_there(*newcomer));
    }
    const size_t decisive = statements.size();
    std::ranges::move(UpdateTournament(stored, after), std::back_inserter(statements));
    statements.push_back(LeaveJobNowIfHeld(JobFor(id)));
    return Write(sql, std::move(statements), decisive, TopicsOfChange(stored.tournament, after));
  };
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    CO_ASSIGN_OR_RETURN(const bool done, co_await parts_.store.committer.Write(call, attempt));
    if (done) break;
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
  parts_.jobs.Hurry(kTournamentJob);
  co_return answer;
}

Task<absl::StatusOr<absl::Time>> Director::Run(const Call& call, const Job& job) {
  const GameId id = IdOf(job.key);
  const absl::StatusOr<absl::Time> next = co_await Advance(call, id);
  if (absl::IsNotFound(next.status()) || absl::IsDataLoss(next.status()))
    co_return JobRunner::kDone;
  if (absl::IsResourceExhausted(next.status())) {
    Log(Level::kWarning, "a tournament waits for room for its games",
        {{"tournament", id.ToString()}, {"cause", std::string(next.status().message())}});
  }
  co_return next;
}

Task<absl::StatusOr<absl::Time>> Director::Advance(const Call& call, const GameId& id) {
  const auto load = [&id](SqlConnection& sql) { return LoadTournament(sql, id); };
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    CO_ASSIGN_OR_RETURN(const StoredTournament stored,
                        co_await parts_.store.reads.Query(call, load));
    co_await parts_.loop.Enter();
    Tournament after = CaughtUp(stored);
    if (NeedsARound(after)) {
      BeginRound(after, PairNextRound(after));
      CarryOn(after, call.arrival, parts_.new_id);
    }
    const bool has_expired = call.arrival >= ExpiryOf(after);

    bool progressed = false;
    if (has_expired || after != stored.tournament) {
      CO_ASSIGN_OR_RETURN(progressed,
                          co_await Replace(call, stored, has_expired ? nullptr : &after));
      if (progressed && has_expired) co_return JobRunner::kDone;
    } else if (std::ranges::any_of(stored.games,
                                   [](auto& row) { return IsToBeMade(row.second); })) {
      CO_ASSIGN_OR_RETURN(progressed, co_await MakeGames(call, stored));
    } else {
      co_return NextStepOf(after, call.arrival);
    }
    if (!progressed) CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

Task<absl::StatusOr<bool>> Director::Replace(const Call& call, const StoredTournament& stored,
                                             const Tournament* after) {
  const Tournament nothing = {};
  SqlStatements statements = after ? UpdateTournament(stored, *after) : RemoveTournament(stored);
  statements.insert(statements.begin(), {.kind = SqlStatement::kStartOfConditions});
  const std::vector<TopicId> topics = TopicsOfChange(stored.tournament, after ? *after : nothing);
  const auto write = [&](SqlConnection& sql) { return Write(sql, statements, 1, topics); };
  co_return co_await parts_.store.committer.Write(call, write);
}

Task<absl::StatusOr<bool>> Director::MakeGames(const Call& call, const StoredTournament& stored) {
  Tournament tournament = stored.tournament;
  std::vector<Pairing> due;
  std::ranges::copy_if(tournament.pairings, std::back_inserter(due), [&](const Pairing& pairing) {
    const auto row = pairing.game ? stored.games.find(*pairing.game) : stored.games.end();
    return row != stored.games.end() && IsToBeMade(row->second);
  });
  const std::vector<PlayerId> players = PlayersIn(tournament, due);
  const auto find = [&](SqlConnection& sql) { return parts_.directory.find_players(sql, players); };
  CO_ASSIGN_OR_RETURN(const Profiles profiles, co_await parts_.store.reads.Query(call, find));
  for (const PlayerId& player : players) {
    if (!profiles.contains(player))
      EraseEntrant(tournament, player);  // Their erasure is under way.
  }

  SqlStatements settlements;
  std::vector<Arrangement> arrangements;
  for (const Pairing& pairing : due) {
    const GameOutcome outcome = OutcomeWithoutPlay(tournament, pairing);
    if (outcome.result != Result::kNone) {
      settlements.push_back(SettleUnmade(*pairing.game, outcome));
    } else {
      arrangements.push_back(ArrangementOf(tournament, pairing, profiles));
    }
  }

  Call in_its_share = call;
  in_its_share.party = absl::StrCat("tournaments ", tournament.bot_share);
  std::vector<absl::StatusOr<GamePtr>> games(arrangements.size());
  TaskGroup making;
  for (size_t i = 0; i < games.size(); ++i) {
    making.Spawn(parts_.maker.Arrange(in_its_share, arrangements[i]), games[i]);
  }
  co_await making.Join();
  if (!settlements.empty()) {
    CO_RETURN_IF_ERROR(
        (co_await parts_.notices.Write(call, settlements, std::vector<TopicId>())).status());
  }
  bool all_were_made = true;
  for (const absl::StatusOr<GamePtr>& game : games) {
    if (!absl::IsNotFound(game.status())) CO_RETURN_IF_ERROR(game.status());
    all_were_made = all_were_made && game.value_or(nullptr) != nullptr;
  }
  co_return all_were_made;
}

}  // namespace tictactoe::service
