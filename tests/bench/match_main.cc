// tictactoe-match: plays two Ultimate engines against each other, and reports the first one's
// score.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <iostream>
#include <sstream>

#include "absl/flags/flag.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "command_line/command_line.h"
#include "tests/support/process.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/walk.h"

namespace tictactoe {
namespace {

using Clock = std::chrono::steady_clock;

struct Terms {
  Rules rules;
  int move_time;
  int opening_moves;
};

// One engine's process, for one game.
class Player {
 public:
  // `spec` is ugi[,OPTION=VALUE...]:COMMAND or codingame:COMMAND.
  static bool IsSpec(const std::string& spec) {
    return spec.starts_with("codingame:") || spec.starts_with("ugi:") ||
           (spec.starts_with("ugi,") && spec.find(':') != std::string::npos);
  }

  Player(const std::string& spec, const Terms& terms)
      : process_({"sh", "-c", "exec 2>/dev/null; exec " + spec.substr(spec.find(':') + 1)}),
        ugi_(spec.starts_with("ugi")),
        terms_(terms) {
    if (!ugi_) return;
    process_.Send("ugi\n");
    process_.ReadUntil("ugiok");
    if (terms.rules.tiebreak == Tiebreak::kMostBoards)
      process_.Send("setoption name Tiebreak value most_boards\n");
    const std::vector<std::string> options = absl::StrSplit(spec.substr(0, spec.find(':')), ',');
    for (size_t i = 1; i < options.size(); ++i) {
      const std::pair<std::string, std::string> option = absl::StrSplit(options[i], '=');
      process_.Send("setoption name " + option.first + " value " + option.second + "\n");
    }
    process_.Send("uginewgame\nisready\n");
    process_.ReadUntil("readyok");
  }

  // Nothing if the engine dies or stays silent. Lines that hold no move are passed over.
  //
  // CodinGame's protocol cannot set up a position, so a `dictated` move is offered as the only one.
  // An engine that ignores the offer may answer with another.
  std::optional<Move> Choose(const std::vector<Move>& moves, const Position& position,
                             std::optional<Move> dictated) {
    if (ugi_ && dictated) return dictated;
    MoveList offered;
    if (dictated) offered.push_back(*dictated);
    process_.Send(ugi_ ? UgiTurn(moves)
                       : CodinGameTurn(moves, dictated ? offered : position.LegalMoves()));
    const auto deadline = Clock::now() + std::chrono::milliseconds(5000 + 2 * terms_.move_time);
    while (Clock::now() < deadline) {
      const auto line =
          process_.ReadLine(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
      if (!line) break;
      std::istringstream words(*line);
      if (std::string word; ugi_ && words >> word && word == "bestmove")
        return words >> word ? ReadUgiMove(word) : std::nullopt;
      if (unsigned row = 0, column = 0; !ugi_ && words >> row >> column && row < 9 && column < 9) {
        return MoveAt(Place{static_cast<int>(row), static_cast<int>(column)});
      }
    }
    return std::nullopt;
  }

 private:
  std::string UgiTurn(const std::vector<Move>& moves) const {
    std::string text = moves.empty() ? "position startpos" : "position startpos moves";
    for (const Move move : moves) text += ' ' + WriteUgiMove(move);
    return absl::StrCat(text, "\ngo movetime ", terms_.move_time, "\n");
  }

  static std::string CodinGameTurn(const std::vector<Move>& moves, const MoveList& offered) {
    const auto line = [](Move move) {
      return absl::StrCat(PlaceOf(move).row, " ", PlaceOf(move).column, "\n");
    };
    std::string text =
        absl::StrCat(moves.empty() ? "-1 -1\n" : line(moves.back()), offered.size(), "\n");
    for (const Move move : offered) text += line(move);
    return text;
  }

  testing::Process process_;
  const bool ugi_;
  const Terms terms_;
};

// What one engine did over the match.
struct Tally {
  std::atomic<int> wins = 0;
  std::atomic<int> forfeits = 0;
  std::atomic<int> departures = 0;
  std::atomic<int> moves = 0;
  std::atomic<int64_t> microseconds = 0;
};

// Returns the first engine's score. A missing or illegal move loses.
double PlayGame(const std::array<std::string, 2>& specs, const Terms& terms, int game,
                uint64_t seed, std::array<Tally, 2>& tallies) {
  std::array<Player, 2> players = {Player(specs[0], terms), Player(specs[1], terms)};
  Random random(seed);
  Position position(terms.rules);
  std::vector<Move> moves;
  while (!position.over()) {
    const size_t side = (moves.size() + game) % 2;
    std::optional<Move> dictated = RandomMove(position, random);
    if (std::ssize(moves) >= terms.opening_moves) dictated.reset();
    const auto start = Clock::now();
    const std::optional<Move> move = players[side].Choose(moves, position, dictated);
    if (dictated) {
      tallies[side].departures += move != dictated ? 1 : 0;
    } else {
      ++tallies[side].moves;
      tallies[side].microseconds +=
          std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - start).count();
    }
    if (!move || position.Check(*move)) {
      ++tallies[side].forfeits;
      ++tallies[1 - side].wins;
      return static_cast<double>(side);
    }
    position.Play(moves.emplace_back(*move));
  }
  if (position.outcome() == Outcome::kDrawn) return 0.5;
  const bool first_won = position.outcome() == WonBy(kMarks[game % 2]);
  ++tallies[first_won ? 0 : 1].wins;
  return first_won ? 1 : 0;
}

// The two games of a pair share an opening, so the error is taken over pairs.
void Report(const std::vector<double>& scores, const std::array<Tally, 2>& tallies) {
  const auto pairs = static_cast<double>(scores.size()) / 2;
  double mean = 0;
  double squares = 0;
  for (size_t i = 0; i < scores.size(); i += 2) {
    const double pair = (scores[i] + scores[i + 1]) / 2;
    mean += pair / pairs;
    squares += pair * pair / pairs;
  }
  const double error =
      1.96 * std::sqrt(std::max(squares - mean * mean, 0.0) / std::max(pairs - 1, 1.0));
  const auto elo = [](double score) {
    return -400 * std::log10(1 / std::clamp(score, 0.0, 1.0) - 1);
  };
  absl::PrintF("%d games: +%d =%d -%d\nscore %.1f%% +- %.1f, Elo %+.0f (95%%: %+.0f to %+.0f)\n",
               scores.size(), tallies[0].wins.load(),
               std::ssize(scores) - tallies[0].wins - tallies[1].wins, tallies[1].wins.load(),
               100 * mean, 100 * error, elo(mean), elo(mean - error), elo(mean + error));
  for (int side = 0; side < 2; ++side) {
    absl::PrintF("engine %d: %.1f ms a move, %d forfeits, %d opening moves not followed\n",
                 side + 1,
                 static_cast<double>(tallies[side].microseconds) / 1000 /
                     std::max(tallies[side].moves.load(), 1),
                 tallies[side].forfeits.load(), tallies[side].departures.load());
  }
}

}  // namespace
}  // namespace tictactoe

ABSL_FLAG(int, games, 200, "An even number: each opening is played from both sides.");
ABSL_FLAG(int, move_time, 100,
          "Milliseconds a move for a UGI engine. A CodinGame engine keeps its own time.");
ABSL_FLAG(int, opening_moves, 4, "How many of a game's first moves are random.");
ABSL_FLAG(int, jobs, 1, "Games to play at once.");
ABSL_FLAG(uint64_t, seed, 1, "Picks the openings.");
ABSL_FLAG(tictactoe::Tiebreak, tiebreak, tictactoe::Tiebreak::kNone, "none or most_boards.");

int main(int argc, char** argv) {
  using tictactoe::Player;
  const auto specs = tictactoe::ReadCommandLine(
      {"tictactoe-match", R"(Plays two Ultimate engines against each other.

  tictactoe-match ENGINE ENGINE

An ENGINE is ugi:COMMAND, ugi,OPTION=VALUE:COMMAND or codingame:COMMAND. Example:
  tictactoe-match ugi,Level=5:tictactoe-engine ugi,Level=4:tictactoe-engine
)"},
      argc, argv);
  const int games = absl::GetFlag(FLAGS_games);
  if (specs.size() != 2 || !std::ranges::all_of(specs, Player::IsSpec) || games < 2 ||
      games % 2 != 0) {
    std::cerr << "Give two engines and an even number of games. See --help.\n";
    return 1;
  }
  const tictactoe::Terms terms = {{tictactoe::Variant::kUltimate, absl::GetFlag(FLAGS_tiebreak)},
                                  absl::GetFlag(FLAGS_move_time),
                                  absl::GetFlag(FLAGS_opening_moves)};
  std::vector<double> scores(games);
  std::array<tictactoe::Tally, 2> tallies;
  std::atomic<int> next = 0;
  std::vector<std::jthread> jobs(std::clamp(absl::GetFlag(FLAGS_jobs), 1, games));
  for (std::jthread& job : jobs) {
    job = std::jthread([&] {
      for (int game = next++; game < games; game = next++) {
        const uint64_t seed = tictactoe::Scramble(absl::GetFlag(FLAGS_seed)) + game / 2;
        scores[game] = tictactoe::PlayGame({specs[0], specs[1]}, terms, game, seed, tallies);
      }
    });
  }
  jobs.clear();
  tictactoe::Report(scores, tallies);
}
