#include "clients/cli/commands/review.h"

#include <iostream>

#include "absl/strings/str_format.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/review_summary.h"
#include "clients/cli/text/words.h"
#include "google/protobuf/struct.pb.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

// Budgets in nodes give the same answer each time, and these are the browser's too.
constexpr int64_t kNodesForOne = 1'500'000;
constexpr int64_t kNodesForEach = 105'000;
// The API cuts a longer `time_budget` to this.
constexpr absl::Duration kLongestBudget = absl::Seconds(5);

// `nodes` is the budget unless `time` is given.
template <typename Request>
Request RequestAbout(Rules rules, std::span<const Move> moves, int64_t nodes, absl::Duration time) {
  Request request;
  request.set_variant(ToProto(rules.variant));
  request.set_tiebreak(ToProto(rules.tiebreak));
  request.set_record(WriteRecord(moves));
  if (time == absl::ZeroDuration()) {
    request.set_node_budget(nodes);
  } else {
    WriteSpan(time, *request.mutable_time_budget());
  }
  return request;
}

v1::ScoredMove BestIn(const v1::AnalyzePositionResponse& analysis) {
  v1::ScoredMove best;
  *best.mutable_move() = analysis.best_move();
  best.set_score(analysis.score());
  best.set_outcome(analysis.outcome());
  return best;
}

std::string Prospect(const v1::ScoredMove& move) {
  switch (move.outcome()) {
    case v1::OUTCOME_WIN:
      return "a forced win";
    case v1::OUTCOME_DRAW:
      return "a draw with best play";
    case v1::OUTCOME_LOSS:
      return "lost against best play";
    default:
      return absl::StrFormat("expected score %.0f%%", 100 * move.score());
  }
}

absl::StatusOr<std::vector<v1::ReviewGameResponse>> FetchReview(client::Client& client,
                                                                const Record& game,
                                                                absl::Duration budget) {
  std::cerr << "Analysing " << game.moves.size() << " moves...\n";
  std::vector<v1::ReviewGameResponse> verdicts;
  const auto on_move = [&](const v1::ReviewGameResponse& verdict) { verdicts.push_back(verdict); };
  RETURN_IF_ERROR(ReviewMoves(client, game, budget, on_move));
  return verdicts;
}

void ReportAsJson(Console& console, Verdicts verdicts, const std::vector<double>& x_scores,
                  std::optional<size_t> costliest) {
  google::protobuf::Struct report;
  auto& fields = *report.mutable_fields();
  for (const double score : x_scores) {
    fields["xScores"].mutable_list_value()->add_values()->set_number_value(score);
  }
  for (const v1::ReviewGameResponse& verdict : verdicts) {
    fields["judgements"].mutable_list_value()->add_values()->set_string_value(
        v1::Judgement_Name(verdict.judgement()));
  }
  if (costliest) {
    fields["costliestMoveNumber"].set_number_value(static_cast<double>(*costliest + 1));
    fields["betterMove"].set_string_value(MoveText(verdicts[*costliest].best().move()));
  }
  console.SayJson(report);
}

absl::Status Review(client::Client& client, Console& console, const Record& game, Outcome result,
                    absl::Duration budget) {
  ASSIGN_OR_RETURN(const auto verdicts, FetchReview(client, game, budget));
  const std::vector<double> x_scores = verdicts.empty() ? std::vector{0.5} : ScoresForX(verdicts);
  const std::optional<size_t> i = CostliestMove(x_scores, result);
  if (console.json()) {
    ReportAsJson(console, verdicts, x_scores, i);
    return absl::OkStatus();
  }

  if (!verdicts.empty()) console.Say(DrawReviewSummary(verdicts));
  const bool drawn = result == Outcome::kDrawn;
  if (!i) {
    console.Say(drawn ? "A draw, with no clear mistake." : "No single move lost this game.");
  } else {
    console.Say(absl::StrFormat("%c %s at move %d, by playing %s.\n%s", *i % 2 == 0 ? 'X' : 'O',
                                drawn ? "made this draw's worst mistake" : "lost the game", *i + 1,
                                WriteMove(game.moves[*i]), BestMove(verdicts[*i].best())));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::AnalyzePositionResponse> Advise(client::Client& client, const v1::Game& game) {
  const Record record = RecordOf(game);
  return client.AnalyzePosition(RequestAbout<v1::AnalyzePositionRequest>(
      record.position.rules(), record.moves, kNodesForOne, absl::ZeroDuration()));
}

std::string BestMove(const v1::ScoredMove& best) {
  return absl::StrFormat("Best move: %s (%s).", MoveText(best.move()), Prospect(best));
}

std::string BestMove(const v1::AnalyzePositionResponse& analysis) {
  return BestMove(BestIn(analysis)) +
         (analysis.from_book() ? " That is from the opening book." : "") +
         (analysis.cut_short() ? " The server was too busy to think it through." : "");
}

absl::Status ReviewMoves(client::Client& client, const Record& game, absl::Duration budget,
                         const std::function<void(const v1::ReviewGameResponse&)>& on_move,
                         const std::stop_token& stop) {
  return client.ReviewGame(
      RequestAbout<v1::ReviewGameRequest>(game.position.rules(), game.moves, kNodesForEach, budget),
      on_move, stop);
}

absl::Status Analyze(client::Client& client, Console& console, const Record& game,
                     const AnalysisOptions& options) {
  const Outcome result = game.position.over() ? game.position.outcome() : game.result;
  const bool whole_game = result != Outcome::kOpen && !game.start && !options.all_moves;
  const absl::Duration budget = options.time;
  if (budget > kLongestBudget) {
    std::cerr << "The server thinks for at most " << kLongestBudget
              << " about a position, so --time=" << budget << " is cut to that.\n";
  }
  if (whole_game) return Review(client, console, game, result, budget);

  auto request = RequestAbout<v1::AnalyzePositionRequest>(game.position.rules(), game.moves,
                                                          kNodesForOne, budget);
  request.set_all_moves(options.all_moves);
  if (game.start) {
    request.clear_record();
    request.set_position(WritePosition(game.position));
  }
  ASSIGN_OR_RETURN(const auto analysis, client.AnalyzePosition(request));
  if (console.json()) {
    console.SayJson(analysis);
    return absl::OkStatus();
  }
  console.Say(BestMove(analysis) + "\nExpected line: " + Printable(analysis.best_line()));
  for (const v1::ScoredMove& move : analysis.moves()) {
    console.Say(absl::StrFormat("  %s  %s", MoveText(move.move()), Prospect(move)));
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
