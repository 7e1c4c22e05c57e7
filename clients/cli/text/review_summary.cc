#include "clients/cli/text/review_summary.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "clients/cli/text/words.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

// A smaller drop in the expected result is within the engine's doubt.
constexpr double kClearLoss = 0.08;
constexpr int kRowsForEachSide = 4;
constexpr size_t kMaxColumns = 76;

bool ByX(const v1::ReviewGameResponse& verdict) { return verdict.move_number() % 2 == 1; }

double ForX(const v1::ReviewGameResponse& verdict, const v1::ScoredMove& move) {
  return ByX(verdict) ? move.score() : 1 - move.score();
}

// `row` counts from the level line, upwards. Each row shows two steps.
const char* BarAt(double x_score, int row) {
  const auto steps = static_cast<int>(std::lround((x_score - 0.5) * 4 * kRowsForEachSide));
  if (row == 0) return "─";
  const int past_the_row_before = (row > 0 ? steps : -steps) - 2 * (std::abs(row) - 1);
  if (past_the_row_before <= 0) return " ";
  if (past_the_row_before >= 2) return "█";
  return row > 0 ? "▄" : "▀";
}

std::string DrawGraph(Verdicts verdicts) {
  const size_t width = std::clamp<size_t>(kMaxColumns / verdicts.size(), 1, 3);
  std::string text;
  const auto add_row = [&](const char* label, const auto& cell_of) {
    std::string row = label;
    for (const v1::ReviewGameResponse& verdict : verdicts) row += cell_of(verdict);
    text += row.substr(0, row.find_last_not_of(' ') + 1) + '\n';
  };
  for (int row = kRowsForEachSide; row >= -kRowsForEachSide; --row) {
    const char* top = row == kRowsForEachSide ? " X │" : "   │";
    add_row(row == -kRowsForEachSide ? " O │" : top, [&](const v1::ReviewGameResponse& verdict) {
      std::string bar;
      for (size_t i = 0; i < width; ++i) bar += BarAt(ForX(verdict, verdict.played()), row);
      return bar;
    });
  }
  add_row("    ", [&](const auto& verdict) {
    return (NameOf(verdict) + ' ').front() + std::string(width - 1, ' ');
  });

  const size_t step = width == 3 ? 1 : 10;
  std::string numbers;
  const auto first = static_cast<size_t>(verdicts.front().move_number());
  for (size_t number = first; number < first + verdicts.size(); ++number) {
    if (number % step != 0 && number != 1) continue;
    numbers.resize((number - first) * width, ' ');
    numbers += std::to_string(number);
  }
  return text + "    " + numbers + '\n';
}

}  // namespace

std::vector<double> ScoresForX(Verdicts verdicts) {
  std::vector<double> scores = {ForX(verdicts.front(), verdicts.front().best())};
  for (const v1::ReviewGameResponse& verdict : verdicts) {
    scores.push_back(ForX(verdict, verdict.played()));
  }
  return scores;
}

std::optional<size_t> CostliestMove(const std::vector<double>& x_scores, Outcome result) {
  std::optional<size_t> costliest;
  double greatest = kClearLoss;
  for (size_t i = 0; i + 1 < x_scores.size(); ++i) {
    const bool by_x = i % 2 == 0;
    const double after = x_scores[i + 1];
    const bool forgiven =
        result != Outcome::kDrawn && (result == Outcome::kOWon ? after : 1 - after) >= 0.5;
    const double cost = by_x ? x_scores[i] - after : after - x_scores[i];
    if (forgiven) {
      costliest.reset();
      greatest = kClearLoss;
    } else if (result != (by_x ? Outcome::kXWon : Outcome::kOWon) && cost >= greatest) {
      costliest = i;
      greatest = cost;
    }
  }
  return costliest;
}

std::string NameOf(const v1::ReviewGameResponse& verdict) {
  if (verdict.judgement() == v1::JUDGEMENT_BLUNDER) return "Blunder";
  if (verdict.judgement() == v1::JUDGEMENT_MISTAKE) return "Mistake";
  return verdict.judgement() == v1::JUDGEMENT_INACCURACY ? "Inaccuracy" : "";
}

std::string DescribeAccuracy(Verdicts verdicts) {
  std::string text = "Accuracy:";
  for (const bool of_x : {true, false}) {
    double sum = 0;
    int count = 0;
    for (const v1::ReviewGameResponse& verdict : verdicts) {
      if (ByX(verdict) != of_x) continue;
      sum += verdict.accuracy();
      ++count;
    }
    if (count > 0) absl::StrAppendFormat(&text, " %s %.0f%%", of_x ? "X" : " O", 100 * sum / count);
  }
  return text;
}

std::string DrawReviewSummary(Verdicts verdicts) {
  // The longest games lose their first few moves from the graph.
  std::string text = DrawGraph(verdicts.last(std::min(verdicts.size(), kMaxColumns)));
  for (const v1::ReviewGameResponse& verdict : verdicts) {
    if (verdict.judgement() < v1::JUDGEMENT_INACCURACY) continue;
    absl::StrAppendFormat(
        &text, "Move %2d: %c played %s (%.0f%%), where %s had %.0f%%. %s.\n", verdict.move_number(),
        ByX(verdict) ? 'X' : 'O', MoveText(verdict.played().move()), 100 * verdict.played().score(),
        MoveText(verdict.best().move()), 100 * verdict.best().score(), NameOf(verdict));
    if (!verdict.line().empty()) text += "         It allows " + Printable(verdict.line()) + ".\n";
  }
  return text + DescribeAccuracy(verdicts) + '\n';
}

}  // namespace tictactoe::cli
