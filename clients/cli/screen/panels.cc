#include "clients/cli/screen/panels.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/clocks.h"
#include "clients/cli/text/glyphs.h"

namespace tictactoe::cli {
namespace {

constexpr int kShortNameColumns = 20;
constexpr int kHurrySeconds = 10;
constexpr int kMoveListRows = 11;
constexpr int kMoveListColumns = 2;

std::string DescribeTimeControl(const v1::TimeControl& control) {
  const auto text = [](const google::protobuf::Duration& span) {
    absl::Duration rest;
    const int64_t days = absl::IDivDuration(Span(span), absl::Hours(24), &rest);
    return days > 0 && rest == absl::ZeroDuration() ? absl::StrCat(days, "d")
                                                    : absl::FormatDuration(Span(span));
  };
  std::string words;
  if (control.has_initial()) words += ", " + text(control.initial());
  if (Span(control.increment()) > absl::ZeroDuration()) words += "+" + text(control.increment());
  if (control.has_per_move()) words += ", " + text(control.per_move()) + "/move";
  return words;
}

// A bank that is not running, before the game or after it.
std::string StoppedClock(const v1::Player& player) {
  if (!player.has_time_left()) return "";
  const int64_t seconds =
      absl::ToInt64Seconds(absl::Ceil(Span(player.time_left()), absl::Seconds(1)));
  return ClockFace(std::max<int64_t>(seconds, 0), /*with_hours=*/seconds >= 3600);
}

Piece ClockOf(const v1::Game& game, v1::Mark mark, absl::Time now) {
  const std::optional<Clocks> clocks = ReadClocks(game, now);
  if (!clocks) return {StoppedClock(PlayerOf(game, mark)), Style::kFaint};
  const ClockReading& clock = (*clocks)[mark - 1];
  if (mark != game.turn()) return {clock.face, Style::kFaint};
  return {clock.face, clock.seconds <= kHurrySeconds ? Style::kAlarm : Style::kStrong};
}

}  // namespace

v1::Game WithShortNames(v1::Game game) {
  for (v1::Player* player : {game.mutable_x(), game.mutable_o()}) {
    player->set_name(Fit(player->name(), kShortNameColumns));
  }
  return game;
}

void DrawGameTitle(Terminal& terminal, const v1::Game& game) {
  DrawTitle(terminal,
            absl::StrCat(IsUltimate(game) ? "Ultimate tic-tac-toe" : "Tic-tac-toe",
                         game.tiebreak() == v1::TIEBREAK_MOST_BOARDS ? ", most boards" : "",
                         DescribeTimeControl(game.time_control())),
            "Game " + game.id().substr(0, 8));
}

void DrawBoardPanel(Terminal& terminal, const v1::Game& game, Look look) {
  look.ascii = terminal.ascii();
  const int top = PanelRow(terminal);
  int row = top;
  for (const Row& pieces : DrawBoard(game, look)) terminal.Put(row++, kMargin, pieces);
  for (const int board : Each(IsUltimate(game) ? kAllSquares : Square(0))) {
    for (const int cell : Each(kAllSquares)) {
      const Area area = AreaOf(MoveAt(board, cell));
      terminal.AddButton({top + area.row, kMargin + area.column, area.height, area.width},
                         KeyOf(MoveAt(board, cell)));
    }
  }
}

void DrawPlayers(Terminal& terminal, const v1::Game& game, const std::array<std::string, 2>& notes,
                 absl::Time now) {
  int row = PanelRow(terminal);
  for (const v1::Mark mark : {v1::MARK_X, v1::MARK_O}) {
    const bool to_move = mark == game.turn();
    const Piece clock = ClockOf(game, mark, now);
    const int clock_column = kPanelColumn + kPanelWidth - Columns(clock.text);
    const std::string& note = notes[mark == v1::MARK_X ? 0 : 1];
    const int name_column = terminal.Put(row, kPanelColumn,
                                         {{to_move ? "▸ " : "  ", Style::kPlayable},
                                          {{LetterOf(mark), ' ', ' '}, StyleOf(LetterOf(mark))}});
    const std::string name =
        Fit(PlayerOf(game, mark).name(), clock_column - name_column - Columns(note) - 1);
    terminal.Put(row, name_column,
                 {{name, to_move ? Style::kStrong : Style::kPlain}, {note, Style::kFaint}});
    terminal.Put(row++, clock_column, {clock});
  }
  if (!IsUltimate(game)) return;
  const std::string boards = absl::StrFormat(
      "Boards won: X %d, O %d", std::ranges::count(game.boards(), v1::BOARD_STATE_X_WON),
      std::ranges::count(game.boards(), v1::BOARD_STATE_O_WON));
  terminal.Put(row, kPanelColumn + 2, {{boards, Style::kFaint}});
}

void DrawMoveList(Terminal& terminal, std::span<const std::string> moves, int current) {
  const int top = PanelRow(terminal) + 5;
  terminal.Put(top - 1, kPanelColumn, {{"── Moves ───────────────────────────", Style::kFaint}});
  // It scrolls by a whole column, so that the moves stay where the eye left them.
  const int current_column = std::max(current - 1, 0) / 2 / kMoveListRows;
  const int first_pair = std::max(current_column - kMoveListColumns + 1, 0) * kMoveListRows;
  for (int place = 0; place < kMoveListRows * kMoveListColumns; ++place) {
    const int pair = first_pair + place;
    if (2 * pair >= std::ssize(moves)) break;
    Row row = {{absl::StrFormat("%2d.", 2 * pair + 1), Style::kFaint}};
    for (int i = 2 * pair; i < 2 * pair + 2 && i < std::ssize(moves); ++i) {
      const bool marked = i + 1 == current;
      const std::string text = marked ? "[" + moves[i] + "]" : " " + moves[i];
      row.push_back({absl::StrFormat("%-6s", text), marked ? StyleOf("XO"[i % 2]) : Style::kPlain});
    }
    const int column = kPanelColumn + place / kMoveListRows * kPanelWidth / kMoveListColumns;
    terminal.Put(top + place % kMoveListRows, column + 1, row);
  }
}

}  // namespace tictactoe::cli
