// Grows the opening book a page at a time, where play is likeliest to leave it.
#include <deque>
#include <iostream>
#include <map>
#include <set>
#include <utility>

#include "src/book/pages.h"
#include "src/search/deepening.h"
#include "tools.h"

namespace tictactoe::training {
namespace {

constexpr std::string_view kUsage = R"(Usage: tictactoe-book FILE PAGES [THREADS]

Goes on from FILE if it exists, until it has PAGES positions for each tiebreak, and writes it after
each. The book does not depend on stops or on THREADS.
)";

constexpr uint64_t kNodesForAMove = 1'000'000;

// A line is the less likely for each move in it, and for what each gives away. People play bad
// moves too, so that counts only up to a limit.
constexpr int kCostOfAMove = 10;
constexpr int kGreatestLoss = 40;

using Line = std::vector<Move>;

struct Analyst {
  Evaluator evaluator{PatternNetwork::Trained(), Searcher::kDefaultMemory / 8};
  Deepening search{Searcher::kDefaultMemory, evaluator};
};

// The pages of one tiebreak that can be reached, and the likeliest line that leaves them.
struct Survey {
  std::vector<Line> pages;
  Line way_out;
};

Survey SurveyOf(const BookPages& book, Tiebreak tiebreak) {
  Survey survey;
  std::set<Canonical::Key> seen;
  std::multimap<int, Line> by_cost = {{0, {}}};
  for (bool has_left = false; !by_cost.empty(); by_cost.erase(by_cost.begin())) {
    const auto& [cost, line] = *by_cost.begin();
    const Position position = PositionAfter(tiebreak, line);
    if (!seen.insert(Canonical(position).key).second) continue;
    const std::vector<BookPages::Entry> entries = book.Find(position);
    if (!entries.empty()) {
      survey.pages.push_back(line);
    } else if (!std::exchange(has_left, true)) {
      survey.way_out = line;
    }
    for (const auto& [move, score] : entries) {
      const int loss = std::min(entries.front().score - score, kGreatestLoss);
      by_cost.emplace(cost + kCostOfAMove + loss, line)->second.push_back(move);
    }
  }
  return survey;
}

// Moves that lead to symmetric positions share one search.
BookPages::Page SearchPage(Tiebreak tiebreak, const Line& line, std::deque<Analyst>& analysts) {
  const Position position = PositionAfter(tiebreak, line);
  std::map<Canonical::Key, size_t> numbers;
  std::vector<Position> distinct;
  for (const Move move : position.LegalMoves()) {
    const Position after = position.After(move);
    if (numbers.emplace(Canonical(after).key, distinct.size()).second) distinct.push_back(after);
  }
  std::vector<int> scores(distinct.size());
  ShareOut(analysts, distinct.size(), [&](Analyst& analyst, size_t i) {
    analyst.search.Forget();
    analyst.search.Search(distinct[i], {.nodes = kNodesForAMove});
    scores[i] = -analyst.search.score();
  });

  BookPages::Page page = {tiebreak, line};
  for (const Move move : position.LegalMoves()) {
    page.scores.push_back(scores[numbers[Canonical(position.After(move)).key]]);
  }
  return page;
}

// A move that leads to a page is worth what that page's best move leaves.
void BackUp(BookPages& book, Tiebreak tiebreak, std::vector<Line> pages) {
  std::ranges::stable_sort(pages, std::greater<>(), &Line::size);
  for (const Line& line : pages) {
    const Position position = PositionAfter(tiebreak, line);
    std::vector<BookPages::Entry> entries = book.Find(position);
    std::ranges::sort(entries, {}, &BookPages::Entry::move);
    BookPages::Page page = {tiebreak, line};
    for (const auto& [move, score] : entries) {
      const std::vector<BookPages::Entry> replies = book.Find(position.After(move));
      page.scores.push_back(replies.empty() ? score : -replies.front().score);
    }
    book.Put(page);
  }
}

bool Grow(const std::string& path, size_t pages, int threads) {
  std::optional<BookPages> book = BookPages::Read(TextOf(path));
  if (!book) {
    std::cerr << path << " is not a book. Name another file.\n";
    return false;
  }
  std::deque<Analyst> analysts(threads);
  while (book->size() < 2 * pages) {
    const Tiebreak tiebreak = book->size() % 2 == 0 ? Tiebreak::kNone : Tiebreak::kMostBoards;
    const Survey survey = SurveyOf(*book, tiebreak);
    book->Put(SearchPage(tiebreak, survey.way_out, analysts));
    BackUp(*book, tiebreak, survey.pages);
    const std::string text = book->Write();
    if (!ReplaceFile(path, std::span(text))) {
      std::cerr << "Cannot write " << path << "\n";
      return false;
    }
    if (book->size() % 100 == 0) std::cout << book->size() << " pages" << std::endl;
  }
  return true;
}

}  // namespace
}  // namespace tictactoe::training

int main(int argc, char** argv) {
  namespace training = tictactoe::training;
  const int pages = argc > 2 ? training::ReadCount(argv[2]) : 0;
  const int threads = argc > 3 ? training::ReadCount(argv[3]) : training::Cores();
  if (argc > 4 || pages < 1 || threads < 1 || argv[1][0] == '-') {
    std::cerr << training::kUsage;
    return 1;
  }
  return training::Grow(argv[1], pages, std::min(threads, training::Cores())) ? 0 : 1;
}
