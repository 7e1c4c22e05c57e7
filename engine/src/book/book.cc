#include "tictactoe/engine/book.h"

#include <algorithm>

#include "src/book/pages.h"
#include "src/search/calibration.h"
#include "tictactoe/engine/random.h"

namespace tictactoe {
namespace {

// About what a search's own noise is, in its units.
constexpr int kAsGoodAsTheBest = 10;

std::vector<BookPages::Entry> EntriesOf(const Position& position) {
  if (position.rules().variant == Variant::kClassic) return {};
  return BookPages::Shipped().Find(position);
}

}  // namespace

std::optional<Analysis> LookUpOpening(const Position& position) {
  std::vector<BookPages::Entry> entries = EntriesOf(position);
  if (entries.empty()) return std::nullopt;
  Analysis analysis;
  for (const auto& [move, score] : entries) {
    analysis.moves.push_back({move, CurveFor(position.rules()).ResultOf(score)});
  }
  analysis.score = analysis.moves.front().score;
  for (Position later = position; !entries.empty(); entries = EntriesOf(later)) {
    later.Play(analysis.line.emplace_back(entries.front().move));
  }
  return analysis;
}

std::optional<Move> ChooseOpeningMove(const Position& position, uint64_t seed) {
  const std::vector<BookPages::Entry> entries = EntriesOf(position);
  if (entries.empty()) return std::nullopt;
  const auto choices = std::ranges::count_if(entries, [&](const BookPages::Entry& entry) {
    return entry.score >= entries.front().score - kAsGoodAsTheBest;
  });
  return entries[Random(seed).Below(static_cast<int>(choices))].move;
}

}  // namespace tictactoe
