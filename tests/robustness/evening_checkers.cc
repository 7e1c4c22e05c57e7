// A checker for each promise of the lobby, of ratings and of tournaments.
#include <algorithm>

#include "tests/robustness/evenings.h"

namespace tictactoe::testing {
namespace {

bool IsIn(const std::string& player, const v1::Game& game) {
  return game.x().player_id() == player || game.o().player_id() == player;
}

// Every game outside the tournament is the one game of a seek, and of its seeker.
bool ASeekMakesAtMostOneGame(const Evening& evening) {
  std::set<std::string> made;
  for (const v1::Seek& seek : evening.seeks) {
    if (seek.game_id().empty()) continue;
    const auto game = evening.games.find(seek.game_id());
    if (game == evening.games.end() || !IsIn(seek.player().id(), game->second)) return false;
    made.insert(seek.game_id());
  }
  return std::ranges::all_of(evening.games, [&](const auto& game) {
    return made.contains(game.first) || !game.second.tournament_id().empty();
  });
}

bool ACancelAndAPairingHaveOneOutcome(const Evening& evening) {
  const auto stands = [&](const v1::Seek& answer) {
    const v1::Seek& last = *std::ranges::find(evening.seeks, answer.id(), &v1::Seek::id);
    return last.state() == answer.state() && last.game_id() == answer.game_id() &&
           answer.state() != v1::SEEK_STATE_OPEN &&
           (answer.state() == v1::SEEK_STATE_PAIRED) != answer.game_id().empty();
  };
  const auto is_a_seeks = [&](const v1::Game& game) {
    return std::ranges::count(evening.seeks, game.id(), &v1::Seek::game_id) > 0;
  };
  return std::ranges::all_of(evening.cancelled, stands) &&
         std::ranges::all_of(evening.accepted, is_a_seeks);
}

// Each game was still on when the last seek closed, so these would have overlapped.
bool NobodyIsPairedIntoTwoQuickGames(const Evening& evening) {
  std::set<std::string> playing;
  return std::ranges::all_of(evening.games, [&](const auto& entry) {
    const v1::Game& game = entry.second;
    if (!game.tournament_id().empty() || !game.allow().claim()) return true;
    return playing.insert(game.x().player_id()).second &&
           playing.insert(game.o().player_id()).second;
  });
}

bool EachRatedGameCountsOnce(const Evening& evening) {
  return std::ranges::all_of(evening.counted, [&](const auto& entry) {
    std::multiset<std::string> played;
    for (const auto& [id, game] : evening.games) {
      if (IsIn(entry.first, game)) played.insert(id);
    }
    return entry.second == std::pair(played, static_cast<int>(played.size()));
  });
}

// No pairing that was shown ever changes, and the games are exactly the pairings'.
bool EachRoundIsMadeOnce(const Evening& evening) {
  const auto& pairings = evening.sights.back().pairings();
  for (const v1::Tournament& sight : evening.sights) {
    if (sight.pairings_size() > pairings.size()) return false;
    for (int i = 0; const v1::Pairing& seen : sight.pairings()) {
      const v1::Pairing& last = pairings[i++];
      if (seen.x_id() != last.x_id() || seen.o_id() != last.o_id()) return false;
      if (!seen.game_id().empty() && seen.game_id() != last.game_id()) return false;
    }
  }
  std::set<std::pair<int, std::string>> starts;
  std::set<std::string> games;
  for (const v1::Pairing& pairing : pairings) {
    if (!starts.emplace(pairing.round(), pairing.x_id()).second) return false;
    if (!pairing.o_id().empty()) games.insert(pairing.game_id());
  }
  std::set<std::string> made;
  for (const auto& [id, game] : evening.games) {
    if (!game.tournament_id().empty()) made.insert(id);
  }
  return made == games && starts.size() == 2 * evening.counted.size();
}

bool StandingsAgreeWithTheGames(const Evening& evening) {
  const v1::Tournament& last = evening.sights.back();
  std::map<std::string, double> points;
  for (const v1::Pairing& pairing : last.pairings()) {
    if (pairing.o_id().empty()) points[pairing.x_id()] += last.games_per_pairing();
  }
  for (const auto& [id, game] : evening.games) {
    if (!game.tournament_id().empty())
      ++points[(game.winner() == v1::MARK_X ? game.x() : game.o()).player_id()];
  }
  return last.state() == v1::TOURNAMENT_STATE_FINISHED &&
         std::ranges::all_of(last.standings(), [&](const v1::Standing& row) {
           return row.points() == points[row.player_id()];
         });
}

}  // namespace

std::vector<std::string> CheckEvening(const Evening& evening) {
  const std::map<std::string, bool (*)(const Evening&)> checkers = {
      {"ASeekMakesAtMostOneGame", ASeekMakesAtMostOneGame},
      {"ACancelAndAPairingHaveOneOutcome", ACancelAndAPairingHaveOneOutcome},
      {"NobodyIsPairedIntoTwoQuickGames", NobodyIsPairedIntoTwoQuickGames},
      {"EachRatedGameCountsOnce", EachRatedGameCountsOnce},
      {"EachRoundIsMadeOnce", EachRoundIsMadeOnce},
      {"StandingsAgreeWithTheGames", StandingsAgreeWithTheGames}};
  std::vector<std::string> broken;
  for (const auto& [name, holds] : checkers) {
    if (!holds(evening)) broken.push_back(name);
  }
  return broken;
}

}  // namespace tictactoe::testing
