// Mines puzzles from games between the levels: positions in which just one move wins by force.
#include <cmath>
#include <deque>
#include <iomanip>
#include <iostream>
#include <set>

#include "plain_solver.h"
#include "src/rules/symmetry.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/notation.h"
#include "tools.h"

namespace tictactoe::training {
namespace {

constexpr std::string_view kUsage = R"(Usage: tictactoe-puzzles FILE [THREADS]

Goes on from FILE if it exists, until it has enough puzzles of each length, and writes it as it goes.
The puzzles do not depend on stops or on THREADS. A line is an id, the number of the game, the first
rating, the length of the win, the winning move, and the record.
)";

// How many more are wanted of a win in one, in two, and so on. The last is for all longer ones too.
using Wanted = std::array<int, 8>;
constexpr Wanted kWanted = {300, 500, 550, 500, 450, 350, 250, 200};

// With no more open cells, a server can prove any try within a fraction of a second.
constexpr int kMostCells = 30;
constexpr int kFewestChoices = 3;
constexpr uint64_t kNodesToProve = 30'000;
// A test checks every puzzle again, and must stay quick.
constexpr uint64_t kPositionsToCheck = 150'000;
constexpr int kGamesInABatch = 64;

struct Puzzle {
  std::string id;
  int game = 0;
  int rating = 0;
  int length = 0;
  std::string solution_and_record;
};

size_t KindOf(int length) { return std::min<size_t>(length, kWanted.size()) - 1; }

// It follows from the position, so a puzzle keeps its id, and its tries, in a later collection.
std::string IdOf(const Position& position) {
  uint64_t hash = 0;
  for (const Squares part : Canonical(position).key) hash = Scramble(hash + part);
  std::ostringstream id;
  id << std::hex << std::setw(10) << std::setfill('0') << (hash >> 24);
  return id.str();
}

// The rating against which the levels would find the move as often as they do. The two strongest
// find nearly all, and would take most of the time.
int FirstRating(Searcher& searcher, const Position& position, Move solution, Random random) {
  constexpr int kLevels = kMaxLevel - 2;
  constexpr int kTries = 8;
  int found = 0;
  for (int level = 1; level <= kLevels; ++level) {
    for (int i = 0; i < kTries; ++i) {
      found += ChooseMove(searcher, position, level, {.seed = random.Next()}) == solution ? 1 : 0;
    }
  }
  const auto expected = [](int rating) {
    double sum = 0;
    for (int level = 1; level <= kLevels; ++level) {
      sum +=
          kTries / (1 + std::pow(10, (rating - RatingOfLevel(Variant::kUltimate, level)) / 400.0));
    }
    return sum;
  };
  int rating = 600;
  while (rating < 2800 && expected(rating) > found) rating += 10;
  return rating;
}

std::vector<Move> PlayGame(Searcher& searcher, int number) {
  Random random(number);
  const std::array levels = {4 + random.Below(4), 4 + random.Below(4)};
  std::vector<Move> moves;
  for (Position position(Rules{Variant::kUltimate}); !position.over();
       position.Play(moves.back())) {
    const int level = levels[Index(position.turn())];
    moves.push_back(ChooseMove(searcher, position, level, {.seed = random.Next()}));
  }
  return moves;
}

std::optional<Move> OnlyWinningMove(Searcher& searcher, const Position& position) {
  const Analysis best = searcher.Search(position, {.nodes = kNodesToProve});
  if (best.proof != Proof::kWin) return std::nullopt;
  const Proof others =
      searcher.Search(position, {.nodes = kNodesToProve, .except = best.best_move()}).proof;
  if (others != Proof::kDraw && others != Proof::kLoss) return std::nullopt;
  return best.best_move();
}

// A game gives at most one, so that no puzzle is the end of another.
std::optional<Puzzle> MineGame(Searcher& searcher, int number, const Wanted& wanted) {
  searcher.Forget();
  const std::vector<Move> moves = PlayGame(searcher, number);
  Position position(Rules{Variant::kUltimate});
  for (size_t played = 0; played < moves.size(); position.Play(moves[played++])) {
    if (position.free_cells() > kMostCells || position.CountMoves() < kFewestChoices) continue;
    const std::optional<Move> solution = OnlyWinningMove(searcher, position);
    if (!solution) continue;
    const std::string record = WriteRecord(std::span(moves).first(played));
    const std::optional<int> length = LengthOfOnlyWin(position, *solution, kPositionsToCheck);
    if (length == 0) {
      std::cerr << "The search has a wrong proof after " << record << "\n";
      std::abort();
    }
    if (!length || wanted[KindOf(*length)] <= 0) continue;
    return Puzzle{.id = IdOf(position),
                  .game = number,
                  .rating = FirstRating(searcher, position, *solution, Random(number)),
                  .length = *length,
                  .solution_and_record = WriteMove(*solution) + ' ' + record};
  }
  return std::nullopt;
}

class Collection {
 public:
  // False unless `text` is a collection's.
  bool Read(const std::string& text) {
    std::istringstream lines(text);
    Puzzle puzzle;
    while (lines >> puzzle.id >> puzzle.game >> puzzle.rating >> puzzle.length >> std::ws &&
           puzzle.length > 0 && std::getline(lines, puzzle.solution_and_record)) {
      Add(puzzle);
    }
    return text_ == text;
  }

  void Add(const Puzzle& puzzle) {
    int& wanted = wanted_[KindOf(puzzle.length)];
    if (wanted <= 0 || !ids_.insert(puzzle.id).second) return;
    --wanted;
    next_game_ = (puzzle.game / kGamesInABatch + 1) * kGamesInABatch;
    std::ostringstream line;
    line << puzzle.id << ' ' << puzzle.game << ' ' << puzzle.rating << ' ' << puzzle.length << ' '
         << puzzle.solution_and_record << '\n';
    text_ += line.str();
  }

  const std::string& text() const { return text_; }
  const Wanted& wanted() const { return wanted_; }
  // The first of the batch after the last that gave a puzzle.
  int next_game() const { return next_game_; }

 private:
  std::string text_;
  std::set<std::string> ids_;
  Wanted wanted_ = kWanted;
  int next_game_ = 0;
};

bool Mine(const std::string& path, int threads) {
  Collection collection;
  if (!collection.Read(TextOf(path))) {
    std::cerr << path << " is not a collection of puzzles. Name another file.\n";
    return false;
  }
  std::deque<Searcher> searchers;
  for (int i = 0; i < threads; ++i) searchers.emplace_back(size_t{2} << 20);
  for (int first = collection.next_game(); collection.wanted() != Wanted();
       first += kGamesInABatch) {
    std::array<std::optional<Puzzle>, kGamesInABatch> found;
    ShareOut(searchers, found.size(), [&](Searcher& searcher, size_t i) {
      found[i] = MineGame(searcher, first + static_cast<int>(i), collection.wanted());
    });
    for (const std::optional<Puzzle>& puzzle : found) {
      if (puzzle) collection.Add(*puzzle);
    }
    if (!ReplaceFile(path, std::span(collection.text()))) {
      std::cerr << "Cannot write " << path << "\n";
      return false;
    }
    std::cout << first + kGamesInABatch << " games; still wanted, by length:";
    for (const int count : collection.wanted()) std::cout << ' ' << count;
    std::cout << std::endl;
  }
  return true;
}

}  // namespace
}  // namespace tictactoe::training

int main(int argc, char** argv) {
  namespace training = tictactoe::training;
  const int threads = argc > 2 ? training::ReadCount(argv[2]) : training::Cores();
  if (argc < 2 || argc > 3 || threads < 1 || argv[1][0] == '-') {
    std::cerr << training::kUsage;
    return 1;
  }
  return training::Mine(argv[1], std::min(threads, training::Cores())) ? 0 : 1;
}
