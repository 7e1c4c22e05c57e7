#include "clients/cli/review.h"

#include <unistd.h>

#include <iostream>
#include <span>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "clients/cli/words.h"
#include "google/protobuf/struct.pb.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

using Judgement = v1::AnalyzePositionResponse;

constexpr absl::Duration kBudgetForOne = absl::Milliseconds(500);
constexpr absl::Duration kBudgetForEach = absl::Milliseconds(100);
// A smaller drop in the expected result is within the engine's doubt.
constexpr double kMistake = 0.08;

absl::StatusOr<Judgement> Judge(client::Client& client, const v1::Game& game,
                                const std::string& record, absl::Duration budget) {
  v1::AnalyzePositionRequest request;
  request.set_variant(game.variant());
  request.set_tiebreak(game.tiebreak());
  request.set_record(record);
  request.mutable_time_budget()->set_seconds(absl::IDivDuration(budget, absl::Seconds(1), &budget));
  request.mutable_time_budget()->set_nanos(static_cast<int>(absl::ToInt64Nanoseconds(budget)));
  return client.AnalyzePosition(request);
}

std::string Prospect(const Judgement& judgement) {
  switch (judgement.outcome()) {
    case v1::OUTCOME_WIN:
      return "a forced win";
    case v1::OUTCOME_DRAW:
      return "a draw with best play";
    case v1::OUTCOME_LOSS:
      return "lost against best play";
    default:
      return absl::StrFormat("expected score %.0f%%", 100 * judgement.score());
  }
}

std::string BestMove(const Judgement& judgement) {
  return absl::StrFormat("Best move: %s (%s).", MoveText(judgement.best_move()),
                         Prospect(judgement));
}

// The index of the move that cost the loser most since they last stood level or, in a draw, that
// cost anyone most. `x_scores` has X's expected result before each move and after the last.
std::optional<size_t> CostliestMove(const std::vector<double>& x_scores, v1::Mark winner) {
  std::optional<size_t> costliest;
  double greatest = kMistake;
  for (size_t i = 0; i + 1 < x_scores.size(); ++i) {
    const bool by_x = i % 2 == 0;
    const double after = x_scores[i + 1];
    const bool forgiven =
        winner != v1::MARK_UNSPECIFIED && (winner == v1::MARK_O ? after : 1 - after) >= 0.5;
    const double cost = by_x ? x_scores[i] - after : after - x_scores[i];
    if (forgiven) {
      costliest.reset();
      greatest = kMistake;
    } else if (winner != (by_x ? v1::MARK_X : v1::MARK_O) && cost >= greatest) {
      costliest = i;
      greatest = cost;
    }
  }
  return costliest;
}

absl::Status ReviewFinished(client::Client& client, Console& console, const v1::Game& game,
                            absl::Duration budget) {
  const std::vector<std::string> moves = absl::StrSplit(game.record(), ' ', absl::SkipEmpty());
  std::vector<Judgement> judgements;
  std::vector<double> x_scores;
  const bool live = isatty(STDERR_FILENO);
  for (size_t i = 0; i <= moves.size(); ++i) {
    if (live || i % 10 == 0)
      std::cerr << "Analysing position " << i + 1 << " of " << moves.size() + 1
                << (live ? '\r' : '\n');
    const auto judgement =
        Judge(client, game, absl::StrJoin(std::span(moves).first(i), " "), budget);
    if (client::ReasonOf(judgement.status()) == "GAME_OVER") {
      x_scores.push_back(game.winner() == v1::MARK_X ? 1 : game.winner() == v1::MARK_O ? 0 : 0.5);
      break;
    }
    if (!judgement.ok()) return judgement.status();
    x_scores.push_back(i % 2 == 0 ? judgement->score() : 1 - judgement->score());
    judgements.push_back(*judgement);
  }
  if (live) std::cerr << std::string(40, ' ') << '\r';

  const std::optional<size_t> i = CostliestMove(x_scores, game.winner());
  const bool drawn = game.winner() == v1::MARK_UNSPECIFIED;
  if (console.json()) {
    google::protobuf::Struct report;
    auto& fields = *report.mutable_fields();
    for (const double score : x_scores)
      fields["xScores"].mutable_list_value()->add_values()->set_number_value(score);
    if (i) fields["costliestMoveNumber"].set_number_value(static_cast<double>(*i + 1));
    if (i) fields["betterMove"].set_string_value(MoveText(judgements[*i].best_move()));
    console.SayJson(report);
  } else if (!i) {
    console.Say(drawn ? "A draw, with no clear mistake." : "No single move lost this game.");
  } else {
    console.Say(absl::StrFormat("%c %s at move %d, by playing %s.\n%s", *i % 2 == 0 ? 'X' : 'O',
                                drawn ? "made this draw's worst mistake" : "lost the game", *i + 1,
                                Printable(moves[*i]), BestMove(judgements[*i])));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string> Advise(client::Client& client, const v1::Game& game) {
  const absl::StatusOr<Judgement> judgement = Judge(client, game, game.record(), kBudgetForOne);
  return judgement.ok() ? absl::StatusOr<std::string>(BestMove(*judgement)) : judgement.status();
}

absl::Status Review(client::Client& client, Console& console, const v1::Game& game,
                    absl::Duration budget) {
  const bool finished = game.state() == v1::GAME_STATE_FINISHED;
  if (budget == absl::ZeroDuration()) budget = finished ? kBudgetForEach : kBudgetForOne;
  if (finished) return ReviewFinished(client, console, game, budget);
  const absl::StatusOr<Judgement> judgement = Judge(client, game, game.record(), budget);
  if (!judgement.ok()) return judgement.status();
  if (console.json()) {
    console.SayJson(*judgement);
  } else {
    console.Say(BestMove(*judgement) + "\nExpected line: " + Printable(judgement->best_line()));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
