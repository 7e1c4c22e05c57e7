// A tournament that is run by its pure rules alone, with no store and no games.
#pragma once

#include <functional>

#include "gmock/gmock.h"
#include "service/tournaments/rules.h"
#include "service/tournaments/standings.h"

namespace tictactoe::service {

class ClubEvent {
 public:
  using Play = std::function<GameOutcome(const Pairing&)>;

  ClubEvent(int players, const TournamentTerms& terms) {
    tournament.terms = terms;
    for (int i = 0; i < players; ++i) Add();
    EXPECT_TRUE(Begin(tournament).ok());
    Settle();
  }

  bool Add() { return Enter(tournament, {.player = NextId()}, /*by_organiser=*/false).ok(); }

  absl::Status Rejoin(int entrant) {
    return Enter(tournament, {.player = tournament.entrants[entrant].player},
                 /*by_organiser=*/false);
  }

  // False once there is none.
  bool BeginNextRound() {
    Settle();
    if (!NeedsARound(tournament)) return false;
    meetings = PairNextRound(tournament);
    BeginRound(tournament, meetings);
    Settle();
    return true;
  }

  // Plays each game that has been given an id, and so leaves the return games for another call.
  void PlayGames(const Play& play) {
    for (const Pairing& pairing : std::vector(tournament.pairings)) {
      if (!pairing.game || pairing.is_settled()) continue;
      const GameOutcome unplayed = OutcomeWithoutPlay(tournament, pairing);
      NoteOutcome(tournament, *pairing.game,
                  unplayed.result == Result::kNone ? play(pairing) : unplayed);
    }
    Settle();
  }

  void PlayRound(const Play& play = LowerWins) {
    for (int game = 0; game < tournament.terms.games_per_pairing; ++game) PlayGames(play);
  }

  static GameOutcome LowerWins(const Pairing& pairing) {
    return {pairing.x < pairing.o ? Result::kXWins : Result::kOWins};
  }

  // With Pairing::kNobody, this counts byes.
  int CountMeetings(int a, int b) const {
    return static_cast<int>(std::ranges::count_if(tournament.pairings, [&](const Pairing& one) {
      return !one.is_return && std::minmax(one.x, one.o) == std::minmax(a, b);
    }));
  }

  bool is_finished() const { return tournament.state == TournamentState::kFinished; }

  Tournament tournament;
  std::vector<Meeting> meetings;  // Of the latest round.

 private:
  GameId NextId() {
    ++ids_;
    return {{1, static_cast<uint8_t>(ids_ >> 8), static_cast<uint8_t>(ids_)}};
  }

  void Settle() {
    CarryOn(tournament, absl::UnixEpoch(), std::bind_front(&ClubEvent::NextId, this));
  }

  int ids_ = 0;
};

}  // namespace tictactoe::service
