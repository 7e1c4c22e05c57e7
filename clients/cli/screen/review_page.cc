#include "clients/cli/screen/review_page.h"

#include <cmath>

#include "absl/strings/str_format.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/commands/review.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/screen/panels.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/review_summary.h"
#include "clients/cli/text/words.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

bool IsFlawed(const v1::ReviewGameResponse* verdict) {
  return verdict != nullptr && verdict->judgement() >= v1::JUDGEMENT_INACCURACY;
}

// As in chess.
const char* AnnotationOf(const v1::ReviewGameResponse* verdict) {
  if (!IsFlawed(verdict)) return "";
  if (verdict->judgement() == v1::JUDGEMENT_INACCURACY) return "?!";
  return verdict->judgement() == v1::JUDGEMENT_MISTAKE ? "?" : "??";
}

Row BalanceBar(double x_score) {
  constexpr int kCells = 22;
  const auto x_percent = static_cast<int>(std::lround(100 * x_score));
  Row bar = {{absl::StrFormat("X %3d%% ", x_percent), Style::kX}};
  for (int cell = 0; cell < kCells; ++cell) {
    bar.push_back(cell < std::lround(x_score * kCells) ? Piece{"█", Style::kX}
                                                       : Piece{"░", Style::kO});
  }
  bar.push_back({absl::StrFormat(" %3d%% O", 100 - x_percent), Style::kO});
  return bar;
}

}  // namespace

ReviewPage::ReviewPage(Connection& connection, const v1::Game& game)
    : connection_(connection), game_(game), record_(RecordOf(game)) {
  fetch_ = std::jthread([this, &client = connection.client()](const std::stop_token& stop) {
    const auto on_move = [this](const v1::ReviewGameResponse& verdict) {
      inbox_.Post([this, verdict] { verdicts_.push_back(verdict); });
    };
    const absl::Status end = ReviewMoves(client, record_, absl::ZeroDuration(), on_move, stop);
    inbox_.Post([this, end] { failure_ = end; });
  });
}

const v1::ReviewGameResponse* ReviewPage::VerdictOn(int number) const {
  return number >= 1 && number <= std::ssize(verdicts_) ? &verdicts_[number - 1] : nullptr;
}

// After the last, the first comes again.
int ReviewPage::NextMistake() const {
  const auto count = static_cast<int>(record_.moves.size());
  for (int step = 0; step < count; ++step) {
    const int number = (shown_ + step) % count + 1;
    if (IsFlawed(VerdictOn(number))) return number;
  }
  return shown_;
}

void ReviewPage::Press(Key key) {
  const auto count = static_cast<int>(record_.moves.size());
  if (key == kLeft || key == kUp) shown_ = std::max(shown_ - 1, 1);
  if (key == kRight || key == kDown || key == kEnter) shown_ = std::min(shown_ + 1, count);
  if (key == kHome) shown_ = 1;
  if (key == kEnd) shown_ = count;
  if (key == 'n') shown_ = NextMistake();
}

void ReviewPage::Draw(Terminal& terminal) {
  while (inbox_.RunOne()) {
  }
  const v1::ReviewGameResponse* verdict = VerdictOn(shown_);
  v1::Game past = GameAfter(game_, shown_);
  past.mutable_x()->set_name(game_.x().name());
  past.mutable_o()->set_name(game_.o().name());
  Look look;
  if (IsFlawed(verdict)) look.cursor = FromProto(verdict->best().move());
  DrawGameTitle(terminal, game_);
  DrawBoardPanel(terminal, past, look);
  DrawPlayers(terminal, past, /*notes=*/{}, absl::InfinitePast());

  std::vector<std::string> moves;
  for (int number = 1; number <= std::ssize(record_.moves); ++number) {
    moves.push_back(WriteMove(record_.moves[number - 1]) + AnnotationOf(VerdictOn(number)));
  }
  DrawMoveList(terminal, moves, shown_);
  DrawVerdict(terminal);
  DrawKeys(terminal, {{"←", "back", kLeft},
                      {"→", "forward", kRight},
                      {"Home", "first", kHome},
                      {"End", "last", kEnd},
                      {"n", "next mistake", 'n'},
                      {"q", "close", 'q'}});
}

void ReviewPage::DrawVerdict(Terminal& terminal) const {
  const bool by_x = shown_ % 2 == 1;
  const std::string mover = Who(WithShortNames(game_), by_x ? v1::MARK_X : v1::MARK_O);
  const std::string status =
      absl::StrFormat("Move %d of %d: %s played %s.", shown_, record_.moves.size(), mover,
                      WriteMove(record_.moves[shown_ - 1]));
  terminal.Put(StatusRow(terminal), kMargin, {{status, Style::kStrong}});

  const v1::ReviewGameResponse* verdict = VerdictOn(shown_);
  if (verdict == nullptr) {
    std::string why = "Analysing the game...";
    if (connection_.lost()) why = DescribeConnection(/*lost=*/true);
    if (!failure_.ok()) why = DescribeFailure(failure_, connection_.server());
    DrawMessage(terminal, {why, Style::kFaint});
    return;
  }
  const double score = verdict->played().score();
  terminal.Put(PanelRow(terminal) + 3, kPanelColumn, BalanceBar(by_x ? score : 1 - score));
  terminal.Put(PanelRow(terminal) + 4, kPanelColumn + 10,
               {{" " + DescribeAccuracy(verdicts_) + " ", Style::kFaint}});
  if (IsFlawed(verdict)) {
    constexpr size_t kThreeMoves = 8;
    const std::string line = Printable(verdict->line()).substr(0, kThreeMoves);
    const std::string why = line.empty() ? "" : " This allows " + line + ".";
    DrawMessage(terminal,
                {NameOf(*verdict) + ". " + BestMove(verdict->best()) + why, Style::kPlayable});
  } else if (FromProto(verdict->best().move()) == record_.moves[shown_ - 1]) {
    DrawMessage(terminal, {"That was the best move."});
  } else {
    DrawMessage(terminal, {"Good. " + BestMove(verdict->best())});
  }
}

}  // namespace tictactoe::cli
