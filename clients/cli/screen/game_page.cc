#include "clients/cli/screen/game_page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/screen/panels.h"
#include "clients/cli/text/glyphs.h"
#include "clients/cli/text/next_commands.h"
#include "clients/cli/text/words.h"

namespace tictactoe::cli {
namespace {

constexpr const char* kHowToPlay =
    "Choose a cell with the arrows or h j k l, or type its digits as the board\n"
    "shows them, and press Enter. A click plays at once.";
constexpr const char* kHowToReadUltimate =
    "Heavy frames show where you may play, and \"reply\" where the move under the\n"
    "cursor would send your opponent. Brackets mark the last move.";
constexpr const char* kOnlyHere =
    "This server's address works only on this machine. For a friend on another, see \"Two "
    "machines\" in clients/cli/README.md.";

// The move that Enter would play, if it is legal.
std::optional<Move> LegalChoice(const Cursor& cursor) {
  const std::optional<Move> move = cursor.choice();
  return move && !cursor.position().Check(*move) ? move : std::nullopt;
}

Look LookOf(const LiveGame& live, const Cursor& cursor) {
  if (!live.my_turn()) return {};
  Look look = {.cursor = cursor.cell()};
  if (const std::optional<Move> move = LegalChoice(cursor); move && IsUltimate(live.game())) {
    look.targets = cursor.position().After(*move).playable_boards();
  }
  return look;
}

std::string DescribeChoice(const v1::Game& game, const Cursor& cursor) {
  const std::optional<Move> move = cursor.choice();
  if (!move) return "Board " + cursor.typed() + ". Now type the cell.";
  if (const std::optional<Illegal> why = cursor.position().Check(*move)) {
    return Explain(*why, cursor.position(), *move);
  }
  const std::string start = "Enter plays " + WriteMove(*move);
  const Position after = cursor.position().After(*move);
  if (!IsUltimate(game) || after.over()) return start + ".";
  const std::string opponent = Who(game, Other(game.turn()));
  if (after.required_board() == 0) {
    return start + ", and lets " + opponent + " choose any open board.";
  }
  return absl::StrCat(start, ", and sends ", opponent, " to board ", after.required_board(), ".");
}

// `game` has short names, here and below.
Piece StatusOf(const LiveGame& live, const v1::Game& game) {
  if (live.finished()) {
    const std::vector<std::string> lines =
        absl::StrSplit(DescribeState(game, live.latest_event()), '\n');
    return {lines.back() + ". " + lines.front(), Style::kWinning};
  }
  if (game.state() == v1::GAME_STATE_WAITING && game.x().open() != game.o().open()) {
    const v1::Mark awaited = game.x().open() ? v1::MARK_X : v1::MARK_O;
    if (!CanInvite(live.seats())) return {"Waiting for " + Who(game, awaited) + " to join..."};
  }
  if (!live.my_turn()) return {DescribeState(game) + "..."};
  std::string where;
  if (IsUltimate(game)) {
    const int board = game.required_board();
    where = board == 0 ? ", in any open board" : absl::StrCat(", in board ", board);
  }
  return {Who(game, game.turn()) + ": your move" + where + ".", StyleOf(LetterOf(game.turn()))};
}

// A question, or else what the player most needs to know.
std::optional<Piece> AlertOf(const LiveGame& live, const v1::Game& game,
                             const GamePageState& state) {
  if (state.confirming == 'r') {
    return Piece{"Resign the game as " + Who(game, live.my_mark()) + "?", Style::kAlarm};
  }
  if (state.confirming == 'a') return Piece{"Call the game off, with no result?", Style::kAlarm};
  if (state.confirming == 'd') return Piece{"Offer a draw?", Style::kAlarm};
  if (state.connection_lost) return Piece{DescribeConnection(/*lost=*/true), Style::kAlarm};
  if (game.has_offer()) {
    const std::string offer = DescribeOffer(game, game.offer().mark(), game.offer().kind());
    if (live.offer_is_to_me()) return Piece{offer + " Accept? (y/n)", Style::kCursor};
    if (state.remark.empty()) return Piece{offer, Style::kPlayable};
  }
  if (!state.remark.empty()) return Piece{state.remark, Style::kPlayable};
  if (const auto wait = live.TimeToClaim())
    return Piece{DescribeClaim(game, *wait), Style::kPlayable};
  if (live.rematch_made() && !live.seated()) return Piece{"There is a rematch.", Style::kPlayable};
  return std::nullopt;
}

std::vector<KeyHint> KeysOf(const LiveGame& live, const GamePageState& state) {
  if (state.helping) return {{"Any key", "back", kEscape}};
  if (state.confirming != kNoKey) return {{"y", "yes", 'y'}, {"n", "no", 'n'}};
  std::vector<KeyHint> keys;
  const auto add = [&](bool offered, char key, const char* action) {
    if (offered) keys.push_back({std::string(1, key), action, key});
  };
  const bool playing = live.seated() && live.game().state() == v1::GAME_STATE_IN_PROGRESS;
  if (live.my_turn() && !live.offer_is_to_me()) keys.push_back({"←↑↓→ Enter", "play", kEnter});
  add(live.offer_is_to_me(), 'y', "accept");
  add(live.offer_is_to_me(), 'n', "decline");
  add(live.my_turn() && OffersHints(live), 'i', "hint");
  add(live.MayUndo(), 'u', "undo");
  add(live.May(&v1::Allow::draw) && !live.offer_is_to_me(), 'd', "draw");
  add(live.May(&v1::Allow::abort), 'a', "abort");
  add(live.TimeToClaim() == absl::ZeroDuration(), 'c', "claim");
  add(playing, 'r', "resign");
  add(live.May(&v1::Allow::rematch), 'r', "rematch");
  add(live.rematch_made() && !live.seated(), 'r', "watch the rematch");
  add(live.finished() && live.game().has_last_move(), 'v', "review");
  add(true, '?', "help");
  add(true, 'q', "leave");
  return keys;
}

std::string NoteOn(const LiveGame& live, v1::Mark mark) {
  if (live.seated() && !live.shared_keyboard() && mark == live.my_mark()) return " (you)";
  const std::optional<bool> present = live.IsPresent(mark);
  if (!present) return "";
  return *present ? " (here)" : " (away)";
}

void DrawHelp(Terminal& terminal, const v1::Game& game) {
  int row = DrawText(terminal, 2, {DescribeRules(game.variant(), game.tiebreak())});
  row = DrawText(terminal, row + 1, {kHowToPlay});
  if (IsUltimate(game)) row = DrawText(terminal, row, {kHowToReadUltimate});
  DrawText(terminal, row + 1, {"Leaving does not resign. You can come back, but a clock runs on."});
}

void DrawInvitation(Terminal& terminal, const Flags& flags, const Seats& seats) {
  int row = 2;
  for (const std::string& line : HowToJoin(flags, seats)) {
    if (!line.starts_with("  ")) {
      row = DrawText(terminal, row, {line});
    } else if (row + terminal.RowsForCopyable(line) <= StatusRow(terminal)) {
      row += terminal.PutCopyable(row, line) + 1;
    } else {
      row = DrawText(terminal, row, {"  It is too long for this page. Press q to print it."});
    }
  }
  if (client::IsLoopback(flags.connection.server))
    DrawText(terminal, row, {kOnlyHere, Style::kFaint});
}

}  // namespace

bool OffersHints(const LiveGame& live) {
  return !live.game().rated() && (live.has_program() || !live.game().has_time_control());
}

void DrawGamePage(Terminal& terminal, const Flags& flags, const LiveGame& live,
                  const GamePageState& state) {
  const v1::Game game = WithShortNames(live.game());
  DrawGameTitle(terminal, game);
  if (state.helping) {
    DrawHelp(terminal, game);
  } else if (CanInvite(live.seats())) {
    DrawInvitation(terminal, flags, live.seats());
  } else {
    const std::vector<std::string> moves = absl::StrSplit(game.record(), ' ', absl::SkipEmpty());
    DrawBoardPanel(terminal, game, LookOf(live, state.cursor));
    DrawPlayers(terminal, live.game(), {NoteOn(live, v1::MARK_X), NoteOn(live, v1::MARK_O)},
                live.now());
    DrawMoveList(terminal, moves, static_cast<int>(moves.size()));
  }

  const int row = StatusRow(terminal);
  terminal.Put(row, kMargin, {StatusOf(live, game)});
  const std::optional<Piece> alert = AlertOf(live, game, state);
  const bool alert_is_long = alert && Columns(alert->text) > kTextWidth;
  if (alert_is_long) {
    DrawMessage(terminal, *alert);
  } else if (alert) {
    terminal.Put(row + 2, kMargin, {*alert});
  }
  if (live.my_turn() && !state.helping && !alert_is_long) {
    terminal.Put(row + 1, kMargin, {{DescribeChoice(game, state.cursor)}});
  }
  DrawKeys(terminal, KeysOf(live, state));
}

}  // namespace tictactoe::cli
