#include "service/lobby/matchmaker.h"

#include <set>

namespace tictactoe::service {
namespace {

constexpr int kSeeksAtOnce = 2000;

std::vector<PlayerId> PlayersOf(std::span<const Seek> seeks) {
  std::set<PlayerId> players;
  for (const Seek& seek : seeks) players.insert(seek.player);
  return {players.begin(), players.end()};
}

// `left` are the seeks that are still open. Gaps widen and players go away as time passes.
absl::Time NextRun(std::span<const Seek> left, absl::Time now) {
  if (left.empty()) return JobRunner::kDone;
  if (left[0].is_quick() || PlayersOf(left).size() > 1) return now + absl::Milliseconds(500);
  return left[0].created + kLongestSeek;
}

absl::Status SeekClosed() {
  return Refuse(Reason::kSeekClosed, "This seek has been taken or withdrawn. Choose another.");
}

}  // namespace

Metrics::Counter Matchmaker::NewCounter(const std::string& outcome) const {
  return parts_.metrics.NewCounter(
      "seeks_total", "Seeks that were closed, but not by their players.", {{"outcome", outcome}});
}

Task<absl::StatusOr<absl::Time>> Matchmaker::Run(const Call& call, const Job& job) {
  Pool pool;
  const auto read = [&](SqlConnection& sql) -> absl::Status {
    ASSIGN_OR_RETURN(pool.seeks,
                     SelectSeeks(sql, "pool = $1 AND closed IS NULL ORDER BY created LIMIT $2",
                                 {job.key, kSeeksAtOnce}));
    return LookUp(sql, PlayersOf(pool.seeks), pool);
  };
  CO_RETURN_IF_ERROR(co_await parts_.store.reads.Query(call, read));
  const bool some_were_unread = std::ssize(pool.seeks) == kSeeksAtOnce;
  CO_RETURN_IF_ERROR(co_await CloseLapsed(call, pool));

  std::vector<Seek> free;
  std::ranges::copy_if(pool.seeks, std::back_inserter(free), [&pool](const Seek& seek) {
    return !seek.is_quick() || !pool.quick_games.contains(seek.player);
  });
  const auto pairs = PairSeeks(free, call.arrival);
  std::vector<absl::StatusOr<GamePtr>> games(pairs.size());
  TaskGroup starts;
  for (size_t i = 0; i < pairs.size(); ++i) {
    const Seek& one = free[pairs[i].first];
    const Seek& other = free[pairs[i].second];
    starts.Spawn(Start(call, pool, {Party{one.player, &one}, {other.player, &other}}), games[i]);
  }
  co_await starts.Join();

  std::set<GameId> taken;
  for (size_t i = 0; i < pairs.size(); ++i) {
    if (!games[i].value_or(nullptr)) continue;
    for (const size_t paired : {pairs[i].first, pairs[i].second}) {
      taken.insert(free[paired].id);
      count_paired_();
    }
  }
  std::erase_if(pool.seeks, [&taken](const Seek& seek) { return taken.contains(seek.id); });
  const bool some_were_closed = std::ssize(pool.seeks) < kSeeksAtOnce;
  if (some_were_unread && some_were_closed) co_return call.arrival;
  co_return NextRun(pool.seeks, call.arrival);
}

absl::Status Matchmaker::LookUp(SqlConnection& sql, std::span<const PlayerId> players,
                                Pool& pool) const {
  ASSIGN_OR_RETURN(pool.profiles, parts_.directory.find_players(sql, players));
  ASSIGN_OR_RETURN(pool.quick_games, FindQuickGames(sql, players, parts_.recorder.clock().Now()));
  return absl::OkStatus();
}

Task<absl::Status> Matchmaker::CloseLapsed(const Call& call, Pool& pool) {
  const absl::Time now = call.arrival;
  const absl::Time long_ago = now - parts_.longest_absence;
  std::vector<PlayerId> waiting;
  for (const Seek& seek : pool.seeks) {
    if (seek.is_quick() && seek.created <= long_ago) waiting.push_back(seek.player);
  }
  std::map<PlayerId, absl::Time> away_since;
  if (!waiting.empty()) {
    CO_ASSIGN_OR_RETURN(away_since, co_await parts_.presence.AwaySince(call, waiting));
  }
  const auto has_lapsed = [&](const Seek& seek) {
    if (seek.created + kLongestSeek <= now || !pool.profiles.contains(seek.player)) return true;
    if (!seek.is_quick()) return false;
    const auto playing = pool.quick_games.find(seek.player);
    if (playing != pool.quick_games.end() && playing->second >= seek.created) return true;
    return seek.created <= long_ago && away_since.at(seek.player) <= long_ago;
  };
  SqlStatements closings;
  std::vector<TopicId> topics;
  for (const Seek& seek : pool.seeks) {
    if (!has_lapsed(seek)) continue;
    closings.push_back(CloseSeek(seek.id, SeekState::kLapsed, now));
    AddTopicsOf(seek, topics);
  }
  if (closings.empty()) co_return absl::OkStatus();
  std::erase_if(pool.seeks, has_lapsed);
  CO_RETURN_IF_ERROR((co_await parts_.notices.Write(call, closings, topics)).status());
  for (size_t i = 0; i < closings.size(); ++i) count_lapsed_();
  co_return absl::OkStatus();
}

Task<absl::StatusOr<GamePtr>> Matchmaker::Start(const Call& call, const Pool& pool,
                                                std::array<Party, 2> parties) {
  const Seek& seek = *parties[0].seek;
  Arrangement game = {.id = parts_.new_id(), .settings = SettingsOf(seek.terms)};
  game.venue = game.settings.room.value_or(seek.id);
  if (game.id.bytes.back() % 2 == 1) std::swap(parties[0], parties[1]);  // It decides who starts.
  for (const Mark mark : kMarks) {
    const Party& party = parties[Index(mark)];
    const v1::Profile& profile = pool.profiles.at(party.id);
    game.players[Index(mark)] = party.id;
    game.settings.seats[Index(mark)].name = profile.name();
    if (party.seek != nullptr) {
      AddTaking(*party.seek, game.id, call.arrival, game.riders);
      AddTopicsOf(*party.seek, game.topics);
    }
    // An engine that accepts can play many games at once.
    if (seek.is_quick() && (party.seek != nullptr || !profile.engine())) {
      game.riders.conditions.push_back(IsInNoQuickGame(party.id, seek.id, call.arrival));
    }
  }
  co_return co_await parts_.maker.Arrange(call, game);
}

Task<absl::StatusOr<GamePtr>> Matchmaker::Accept(const Call& call, const GameId& id,
                                                 const PlayerId& player) {
  for (Backoff backoff = parts_.recorder.NewBackoff(call);;) {
    Pool pool;
    // The seek is read last, so that a copy of this call which has just made the game is seen
    // whole.
    const auto read = [&](SqlConnection& sql) -> absl::StatusOr<Seek> {
      ASSIGN_OR_RETURN(const Seek seek, FindSeek(sql, id));
      RETURN_IF_ERROR(LookUp(sql, std::array{seek.player, player}, pool));
      return FindSeek(sql, id);
    };
    CO_ASSIGN_OR_RETURN(const Seek seek, co_await parts_.store.reads.Query(call, read));
    if (seek.player == player) co_return Refuse(Reason::kNotAllowed, "This seek is your own.");
    if (seek.terms.opponent.value_or(player) != player) co_return SeekNotFound();
    if (seek.state != SeekState::kOpen) co_return co_await GameOfClosed(call, seek, player);
    if (!pool.profiles.contains(seek.player)) co_return SeekClosed();
    if (!pool.profiles.contains(player)) co_return PlayerNotFound();
    if (seek.is_quick() && pool.quick_games.contains(seek.player)) {
      co_return Refuse(Reason::kAlreadyPlaying, "That player is in another quick game.");
    }
    if (seek.is_quick() && pool.quick_games.contains(player) && !pool.profiles[player].engine()) {
      co_return Refuse(Reason::kAlreadyPlaying, "You are in a quick game. Finish that one first.");
    }
    const std::array parties = {Party{seek.player, &seek}, Party{player, nullptr}};
    CO_ASSIGN_OR_RETURN(const GamePtr game, co_await Start(call, pool, parties));
    if (game) {
      count_accepted_();
      co_return game;
    }
    CO_RETURN_IF_ERROR(co_await backoff.Pause());
  }
}

Task<absl::StatusOr<GamePtr>> Matchmaker::GameOfClosed(const Call& call, const Seek& seek,
                                                       const PlayerId& player) {
  if (!seek.game) co_return SeekClosed();
  CO_ASSIGN_OR_RETURN(const GamePtr game, co_await parts_.store.reads.Load(call, *seek.game));
  if (!SeatOfToken(*game, Verifier::OfPlayer(player))) co_return SeekClosed();
  co_return game;
}

}  // namespace tictactoe::service
