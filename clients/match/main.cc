// tictactoe-match: plays an Ultimate engine against another or against the levels, and reports its
// score.
#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <mutex>
#include <thread>

#include "absl/flags/flag.h"
#include "absl/strings/str_format.h"
#include "clients/cli/signals.h"
#include "clients/match/level_finder.h"
#include "clients/match/player.h"
#include "clients/match/statistics.h"
#include "command_line/command_line.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/walk.h"

ABSL_FLAG(int, games, 0,
          "An even number: each opening is played twice. With --sprt, the most to play. 0 is 200, "
          "or 40 against the levels.");
ABSL_FLAG(int, move_time, 100,
          "Milliseconds a move for a UGI engine. A CodinGame engine keeps its own time.");
ABSL_FLAG(int, opening_moves, 4, "How many of a game's first moves are random.");
ABSL_FLAG(int, jobs, 1, "Games to play at once, up to 32.");
ABSL_FLAG(uint64_t, seed, 1, "Picks the openings.");
ABSL_FLAG(tictactoe::Tiebreak, tiebreak, tictactoe::Tiebreak::kNone, "none or most_boards.");
ABSL_FLAG(std::string, as, "both", "The first engine's side: x, o, or both in turn.");
ABSL_FLAG(std::string, records, "", "A folder in which to write each game as a record.");
ABSL_FLAG(bool, sprt, false,
          "Stop once a sequential test decides between --elo0 and --elo1, and exit 2 unless it "
          "passes.");
ABSL_FLAG(double, elo0, 0, "The first engine's lead at which --sprt should fail.");
ABSL_FLAG(double, elo1, 20, "The first engine's lead at which --sprt should pass.");

namespace tictactoe::match {
namespace {

using Specs = std::vector<std::string>;

constexpr Program kProgram = {"tictactoe-match", R"(Measures an engine for Ultimate tic-tac-toe.

  tictactoe-match ENGINE          find which of the levels, 1 to 10, it plays at
  tictactoe-match ENGINE ENGINE   play it against another

An ENGINE is ugi:COMMAND, ugi,OPTION=VALUE:COMMAND, codingame:COMMAND or level:NUMBER.

Examples:
  tictactoe-match ugi:./my-engine
  tictactoe-match ugi:./new ugi:./old --sprt --games=2000
)"};

constexpr int kExitNotPassed = 2;

// What one engine did over the match.
struct Tally {
  std::atomic<int> wins = 0;
  std::atomic<int> forfeits = 0;
  std::atomic<int> departures = 0;
  std::atomic<int> moves = 0;
  std::atomic<int64_t> microseconds = 0;
};

struct Game {
  int number;  // From 1.
  Specs specs;
  size_t x_engine;  // 0 for the first engine, and 1 for the second.
  std::vector<Move> moves = {};
  Outcome outcome = Outcome::kOpen;
  std::string forfeit = {};  // Who and why, if the game ended so.

  size_t EngineOf(Mark mark) const { return mark == Mark::kX ? x_engine : 1 - x_engine; }
};

size_t EngineThatPlaysX(int game_number) {
  const std::string side = absl::GetFlag(FLAGS_as);
  if (side == "both") return (game_number - 1) % 2;
  return side == "x" ? 0 : 1;
}

int GamesToPlay(const Specs& specs) {
  const int games = absl::GetFlag(FLAGS_games);
  if (games != 0) return games;
  return specs.size() == 1 ? 40 : 200;
}

class Match {
 public:
  // With one engine, the other is a level that follows its results.
  explicit Match(Specs specs) : specs_(std::move(specs)) {}

  // Returns the exit code.
  int Run() {
    const int pairs = GamesToPlay(specs_) / 2;
    std::atomic<int> next = 0;
    std::vector<std::jthread> jobs(
        std::clamp(absl::GetFlag(FLAGS_jobs), 1, cli::kMostChildGroups / 2));
    for (std::jthread& job : jobs) {
      job = std::jthread([&] {
        for (int pair = next++; pair < pairs && !stopped_; pair = next++) PlayPair(pair);
      });
    }
    jobs.clear();
    Report();
    if (specs_.size() == 1) ReportLevel();
    if (lost_a_record_) return 1;
    return absl::GetFlag(FLAGS_sprt) && verdict_ != Sprt::Verdict::kPassed ? kExitNotPassed : 0;
  }

 private:
  void PlayPair(int pair) {
    const int level = NextLevel();
    Specs specs = specs_;
    if (specs.size() == 1) specs.push_back("level:" + std::to_string(level));
    double score = 0;
    for (const int number : {2 * pair + 1, 2 * pair + 2}) {
      const Game game = Play(number, specs, Random(Scramble(absl::GetFlag(FLAGS_seed)) + pair));
      Save(game);
      score += TallyResult(game);
    }
    const std::scoped_lock lock(mutex_);
    scores_.Add(score / 2);
    finder_.Add(level, score / 2);
    // Pairs that end after the verdict count in the score, but cannot change the verdict.
    if (!absl::GetFlag(FLAGS_sprt) || verdict_ != Sprt::Verdict::kUndecided) return;
    tested_scores_ = scores_;
    verdict_ = sprt_.Judge(scores_);
    if (verdict_ != Sprt::Verdict::kUndecided) stopped_ = true;
  }

  int NextLevel() {
    const std::scoped_lock lock(mutex_);
    return finder_.level();
  }

  // A missing or illegal move loses.
  Game Play(int number, const Specs& specs, Random opening) {
    using std::chrono::steady_clock;
    const int move_time = absl::GetFlag(FLAGS_move_time);
    const uint64_t seed = Scramble(absl::GetFlag(FLAGS_seed)) + 2 * number;
    std::array<Player, 2> players = {Player(specs[0], rules_.tiebreak, move_time, seed),
                                     Player(specs[1], rules_.tiebreak, move_time, seed + 1)};
    Game game = {number, specs, EngineThatPlaysX(number)};
    Position position(rules_);
    while (!position.over()) {
      const size_t engine = game.EngineOf(position.turn());
      Tally& tally = tallies_[engine];
      std::optional<Move> dictated;
      if (position.moves_played() < absl::GetFlag(FLAGS_opening_moves)) {
        dictated = RandomMove(position, opening);
      }
      const auto start = steady_clock::now();
      const Player::Answer answer = players[engine].Choose(game.moves, position, dictated);
      if (!dictated) {
        ++tally.moves;
        tally.microseconds += (steady_clock::now() - start) / std::chrono::microseconds(1);
      } else if (answer.move != dictated) {
        ++tally.departures;
      }
      if (!answer.move) {
        ++tally.forfeits;
        game.outcome = WonBy(Opponent(position.turn()));
        game.forfeit = absl::StrFormat("engine %d forfeits at move %d: it %s", engine + 1,
                                       position.moves_played() + 1, answer.fault);
        absl::PrintF("game %d: %s\n", number, game.forfeit);
        return game;
      }
      position.Play(game.moves.emplace_back(*answer.move));
    }
    game.outcome = position.outcome();
    return game;
  }

  // Returns the first engine's score.
  double TallyResult(const Game& game) {
    if (game.outcome == Outcome::kDrawn) return 0.5;
    const size_t winner = game.EngineOf(game.outcome == Outcome::kXWon ? Mark::kX : Mark::kO);
    ++tallies_[winner].wins;
    return winner == 0 ? 1 : 0;
  }

  void Save(const Game& game) {
    const std::string folder = absl::GetFlag(FLAGS_records);
    if (folder.empty()) return;
    std::vector<std::pair<std::string, std::string>> tags = {
        {"X", game.specs[game.EngineOf(Mark::kX)]}, {"O", game.specs[game.EngineOf(Mark::kO)]}};
    if (!game.forfeit.empty()) tags.emplace_back("Forfeit", game.forfeit);
    const std::string path = absl::StrFormat("%s/%04d.txt", folder, game.number);
    std::ofstream file(path);
    if (file << WriteGame(rules_, game.moves, game.outcome, tags) << std::flush) return;
    std::cerr << "Cannot write " + path + "\n";
    lost_a_record_ = true;
    stopped_ = true;
  }

  void Report() const {
    const int games = 2 * scores_.count();
    const int wins = tallies_[0].wins;
    const int losses = tallies_[1].wins;
    const double mean = scores_.Mean();
    const double error = scores_.Error();
    absl::PrintF("%d games: +%d =%d -%d\n", games, wins, games - wins - losses, losses);
    if (error > 0) {
      absl::PrintF("score %.1f%% +- %.1f, Elo %+.0f (95%%: %+.0f to %+.0f)\n", 100 * mean,
                   100 * error, EloOf(mean), EloOf(mean - error), EloOf(mean + error));
    } else {
      absl::PrintF("score %.1f%% in every pair of games, which gives no margin\n", 100 * mean);
    }
    for (size_t engine = 0; engine < tallies_.size(); ++engine) {
      const Tally& tally = tallies_[engine];
      const double milliseconds = static_cast<double>(tally.microseconds) / 1000;
      absl::PrintF("engine %d: %.1f ms a move, %d forfeits, %d opening moves not followed\n",
                   engine + 1, milliseconds / std::max(tally.moves.load(), 1),
                   tally.forfeits.load(), tally.departures.load());
    }
    if (!absl::GetFlag(FLAGS_sprt)) return;
    constexpr std::array kVerdicts = {"undecided", "passed", "failed"};
    absl::PrintF("SPRT of Elo %+g against %+g: %s after %d games, LLR %.2f (bounds +-%.2f)\n",
                 sprt_.elo1, sprt_.elo0, kVerdicts[static_cast<size_t>(verdict_)],
                 2 * tested_scores_.count(), sprt_.LogLikelihoodRatio(tested_scores_),
                 Sprt::kBound);
  }

  void ReportLevel() const {
    for (int level = 1; level <= kMaxLevel; ++level) {
      const PairScores& scores = finder_.ScoresAgainst(level);
      if (scores.count() == 0) continue;
      absl::PrintF("against level %d: %.0f%% in %d games\n", level, 100 * scores.Mean(),
                   2 * scores.count());
    }
    if (finder_.IsOneSided()) {
      absl::PrintF("Every game ended the same way, so these levels cannot place it.\n");
      return;
    }
    absl::PrintF("It plays at about level %d, with a rating of %d.\n", finder_.NearestLevel(),
                 finder_.Rating());
  }

  const Specs specs_;
  const Rules rules_ = {Variant::kUltimate, absl::GetFlag(FLAGS_tiebreak)};
  const Sprt sprt_ = {absl::GetFlag(FLAGS_elo0), absl::GetFlag(FLAGS_elo1)};
  std::array<Tally, 2> tallies_;
  std::atomic<bool> stopped_ = false;
  std::atomic<bool> lost_a_record_ = false;

  std::mutex mutex_;  // Guards the rest while games are played.
  PairScores scores_;
  PairScores tested_scores_;
  LevelFinder finder_;
  Sprt::Verdict verdict_ = Sprt::Verdict::kUndecided;
};

// Makes the folder for records. Returns what is wrong with the arguments, if anything is.
std::optional<std::string> Prepare(const Specs& specs) {
  if (specs.empty() || specs.size() > 2) return "Give one engine or two. See --help.";
  for (const std::string& spec : specs) {
    if (Player::IsSpec(spec)) continue;
    return Quote(spec) + " is not ugi:COMMAND, codingame:COMMAND or level:1 to level:10.";
  }
  const int games = GamesToPlay(specs);
  if (games < 2 || games % 2 != 0) return "--games must be an even number.";
  if (specs.size() == 1 && absl::GetFlag(FLAGS_sprt)) return "--sprt needs two engines.";
  const std::string side = absl::GetFlag(FLAGS_as);
  if (side != "x" && side != "o" && side != "both") return "--as must be x, o or both.";
  const bool is_in_order = absl::GetFlag(FLAGS_elo0) < absl::GetFlag(FLAGS_elo1);
  if (!is_in_order) return "--elo0 must be less than --elo1.";
  const std::string folder = absl::GetFlag(FLAGS_records);
  std::error_code error;
  if (!folder.empty()) std::filesystem::create_directories(folder, error);
  if (error) return "Cannot make the folder " + folder + ": " + error.message();
  return std::nullopt;
}

}  // namespace
}  // namespace tictactoe::match

int main(int argc, char** argv) {
  namespace match = tictactoe::match;
  const match::Specs specs = tictactoe::ReadCommandLine(match::kProgram, argc, argv);
  if (const std::optional<std::string> problem = match::Prepare(specs)) {
    std::cerr << *problem << "\n";
    return 1;
  }
  tictactoe::cli::SetFarewell("");  // Ctrl-C then ends the engines too.
  return match::Match(specs).Run();
}
