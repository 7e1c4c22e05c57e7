#include "service/tournaments/rules.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_cat.h"
#include "service/play/secrets.h"

namespace tictactoe::service {
namespace {

constexpr int kMissedRoundsAllowed = 2;

int CountPlaying(const Tournament& tournament) {
  return static_cast<int>(std::ranges::count_if(tournament.entrants, &Entrant::is_playing));
}

absl::Status TournamentOver() {
  return Refuse(Reason::kTournamentOver, "This tournament is over.");
}

// Enough to find one winner, and in a larger field one more, as far as there are opponents.
int SuitableRounds(int players) {
  const int needed = static_cast<int>(std::bit_width(static_cast<unsigned>(players - 1)));
  return std::min(needed + (players > 8 ? 1 : 0), players - 1 + players % 2);
}

bool RoundIsOver(const Tournament& tournament) {
  return std::ranges::all_of(tournament.pairings, &Pairing::is_settled);
}

// X moves first, so O's absence shows that X came, and X's shows nothing of O.
bool DidNotCome(std::span<const Pairing> meeting, int entrant) {
  bool forfeited = false;
  for (const Pairing& pairing : meeting) {
    const std::optional<Mark>& absent = pairing.outcome.absent;
    if (absent && pairing.entrant(*absent) == entrant) {
      forfeited = true;
    } else if (absent != Mark::kX) {
      return false;
    }
  }
  return forfeited;
}

// Once all of a meeting's games have ended.
void NoteAbsences(Tournament& tournament, std::span<Pairing> meeting) {
  int absentees = 0;
  for (const int place : {meeting[0].x, meeting[0].o}) {
    if (!DidNotCome(meeting, place)) continue;
    ++absentees;
    Entrant& entrant = tournament.entrants[place];
    if (++entrant.missed_rounds >= kMissedRoundsAllowed && entrant.is_playing() &&
        tournament.state == TournamentState::kRunning) {
      entrant.participation = Participation::kWithdrawn;
    }
  }
  if (absentees < 2) return;
  for (Pairing& pairing : meeting) pairing.outcome.result = Result::kAborted;
}

}  // namespace

absl::Time ExpiryOf(const TournamentHead& tournament) {
  if (tournament.round > 0) return absl::InfiniteFuture();
  const absl::Time start = tournament.terms.start_time;
  const bool has_start = start != absl::InfiniteFuture();
  return (has_start ? std::max(start, tournament.created) : tournament.created) +
         absl::Hours(30 * 24);
}

PlayerId PublicIdOfBot(const GameId& tournament, int level) {
  return DeriveId(tournament, absl::StrCat("bot ", level));
}

PlayerId PublicIdOf(const Tournament& tournament, int entrant) {
  const Entrant& who = tournament.entrants[entrant];
  if (who.player) return *who.player;
  if (who.bot_level != 0) return PublicIdOfBot(tournament.id, who.bot_level);
  return DeriveId(tournament.id, absl::StrCat("entrant ", entrant));
}

std::optional<int> FindEntrant(const Tournament& tournament, const PlayerId& public_id) {
  for (int entrant = 0; entrant < std::ssize(tournament.entrants); ++entrant) {
    if (PublicIdOf(tournament, entrant) == public_id) return entrant;
  }
  return std::nullopt;
}

absl::Status Enter(Tournament& tournament, const Entrant& entrant, bool by_organiser) {
  const auto same = std::ranges::find_if(tournament.entrants, [&](const Entrant& other) {
    return other.player == entrant.player && other.bot_level == entrant.bot_level;
  });
  const bool is_known = same != tournament.entrants.end();
  if (is_known && same->is_playing()) return absl::OkStatus();
  if (tournament.state == TournamentState::kFinished) return TournamentOver();
  if (is_known) {
    if (same->participation == Participation::kRemoved && !by_organiser) {
      return Refuse(Reason::kNotAllowed,
                    "The organiser has removed you. Ask them to bring you back.");
    }
    same->participation = Participation::kPlaying;
    same->missed_rounds = 0;
    return absl::OkStatus();
  }
  const auto is_full = [&] {
    return std::ssize(tournament.entrants) >= tournament.terms.most_entrants();
  };
  // Before the start, someone who has been removed is remembered only while there is room.
  if (tournament.round == 0 && is_full()) {
    const auto removed = std::ranges::find_if_not(tournament.entrants, &Entrant::is_playing);
    if (removed != tournament.entrants.end()) tournament.entrants.erase(removed);
  }
  if (is_full()) {
    return Refuse(Reason::kTournamentFull,
                  absl::StrCat("This tournament has room for ", tournament.terms.most_entrants(),
                               " players."));
  }
  tournament.entrants.push_back(entrant);
  tournament.entrants.back().first_round = tournament.round + 1;
  return absl::OkStatus();
}

void Leave(Tournament& tournament, int entrant, bool by_organiser) {
  Entrant& who = tournament.entrants[entrant];
  if (tournament.state == TournamentState::kFinished) return;
  if (by_organiser && who.player) {
    who.participation = Participation::kRemoved;
  } else if (who.is_playing()) {
    who.participation = Participation::kWithdrawn;
  }
  // Before the start, nothing refers to their place, so another can have it.
  if (tournament.round == 0 && who.participation == Participation::kWithdrawn) {
    tournament.entrants.erase(tournament.entrants.begin() + entrant);
  }
}

void EraseEntrant(Tournament& tournament, const PlayerId& player) {
  const auto who = std::ranges::find(tournament.entrants, player, &Entrant::player);
  if (who == tournament.entrants.end()) return;
  who->player.reset();
  who->participation = Participation::kWithdrawn;
  if (tournament.round == 0) tournament.entrants.erase(who);
}

absl::Status Begin(Tournament& tournament) {
  if (tournament.state == TournamentState::kFinished && tournament.round == 0)
    return TournamentOver();
  if (tournament.state != TournamentState::kOpen) return absl::OkStatus();
  const int players = CountPlaying(tournament);
  if (players < 2) {
    return Refuse(Reason::kTooEarly,
                  "A tournament needs two players. Wait for them, or add a bot.");
  }
  tournament.state = TournamentState::kRunning;
  tournament.rounds =
      tournament.terms.rounds != 0 ? tournament.terms.rounds : SuitableRounds(players);
  return absl::OkStatus();
}

void End(Tournament& tournament) {
  tournament.state = TournamentState::kFinished;
  tournament.rounds = tournament.round;
}

absl::Status Correct(Tournament& tournament, const GameId& game, Result result) {
  const auto pairing = std::ranges::find(tournament.pairings, game, &Pairing::game);
  if (pairing == tournament.pairings.end()) {
    return Refuse(Reason::kGameNotFound, "That game is not one of this tournament's.");
  }
  pairing->correction = result == pairing->outcome.result ? Result::kNone : result;
  return absl::OkStatus();
}

// Its players may not abort it, so only an erasure does.
GameOutcome OutcomeFor(const Game& game) {
  if (game.state() != GameState::kFinished) return {Result::kAborted};
  const Event& last = game.events().back();
  if (last.kind == Event::kNoShow || last.kind == Event::kAborted) {
    return {WinFor(Opponent(last.mark)), last.mark};
  }
  return {game.result()};
}

GameOutcome OutcomeWithoutPlay(const Tournament& tournament, const Pairing& pairing) {
  const bool x_plays = tournament.entrants[pairing.x].is_playing();
  const bool o_plays = tournament.entrants[pairing.o].is_playing();
  if (tournament.state == TournamentState::kFinished || (!x_plays && !o_plays)) {
    return {.result = Result::kAborted, .was_made = false};
  }
  if (x_plays && o_plays) return {};
  const Mark absent = x_plays ? Mark::kO : Mark::kX;
  return {WinFor(Opponent(absent)), absent, /*was_made=*/false};
}

void NoteOutcome(Tournament& tournament, const GameId& game, const GameOutcome& outcome) {
  const auto pairing = std::ranges::find(tournament.pairings, game, &Pairing::game);
  if (pairing == tournament.pairings.end() || pairing->outcome.result != Result::kNone) return;
  pairing->outcome = outcome;
  const std::span meeting(pairing - (pairing->is_return ? 1 : 0),
                          tournament.terms.games_per_pairing);
  const auto has_ended = [](const Pairing& one) { return one.outcome.result != Result::kNone; };
  if (std::ranges::all_of(meeting, has_ended)) NoteAbsences(tournament, meeting);
}

void CarryOn(Tournament& tournament, absl::Time now, const NewId& new_id) {
  if (tournament.state == TournamentState::kOpen && now >= tournament.terms.start_time) {
    Begin(tournament).IgnoreError();
  }
  std::vector<Pairing>& pairings = tournament.pairings;
  for (size_t i = 0; i < pairings.size(); ++i) {
    Pairing& pairing = pairings[i];
    if (pairing.game || pairing.is_settled()) continue;
    if (tournament.state == TournamentState::kFinished) {
      pairing.outcome.result = Result::kAborted;
    } else if (!pairing.is_return || pairings[i - 1].is_settled()) {
      pairing.game = new_id();
    }
  }
  tournament.player_count = CountPlaying(tournament);
  if (tournament.state != TournamentState::kRunning) return;
  if (tournament.terms.system == TournamentSystem::kRoundRobin) {
    tournament.rounds = tournament.round + RoundsLeftInRoundRobin(tournament);
  }
  const bool nothing_follows = tournament.round >= tournament.rounds || tournament.player_count < 2;
  if (nothing_follows && RoundIsOver(tournament)) End(tournament);
}

bool NeedsARound(const Tournament& tournament) {
  return tournament.state == TournamentState::kRunning && RoundIsOver(tournament);
}

void BeginRound(Tournament& tournament, std::span<const Meeting> meetings) {
  const int round = ++tournament.round;
  // In a round robin everyone sits out as often, so it earns nothing.
  const bool is_swiss = tournament.terms.system == TournamentSystem::kSwiss;
  for (const auto& [x, o] : meetings) {
    Pairing& first = tournament.pairings.emplace_back(Pairing{.round = round, .x = x, .o = o});
    if (first.is_bye()) {
      first.outcome.result = is_swiss ? Result::kXWins : Result::kAborted;
    } else if (tournament.terms.games_per_pairing == 2) {
      tournament.pairings.push_back({.round = round, .x = o, .o = x, .is_return = true});
    }
  }
}

Settings SettingsOf(const Tournament& tournament, const Pairing& pairing) {
  const TournamentTerms& terms = tournament.terms;
  Settings settings = {.rules = terms.rules,
                       .time_control = terms.time_control,
                       .allow = {.draw = true, .claim = terms.time_control.is_quick()},
                       .tournament = tournament.id};
  for (const Mark mark : kMarks) {
    const int level = tournament.entrants[pairing.entrant(mark)].bot_level;
    settings.seats[Index(mark)].bot_level = level;
    if (level == 0) settings.rated = terms.rated;
  }
  return settings;
}

}  // namespace tictactoe::service
