#include "clients/cli/text/words.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

std::string NameOf(const v1::Game& game, v1::Mark mark) {
  const v1::Player& player = PlayerOf(game, mark);
  const bool unnamed_bot =
      player.bot_level() > 0 && player.name() == std::string(1, LetterOf(mark));
  return unnamed_bot ? "Computer" : Printable(player.name());
}

std::string NoShow(const v1::Game& game, const v1::Event& latest) {
  if (HasOpenSeat(game)) return "Nobody took the open seat in time.";
  if (!latest.has_no_show()) return "A player did not come in time.";
  return Who(game, latest.no_show().mark()) + " made no first move in time.";
}

std::string Ending(const v1::Game& game, const v1::Event& latest) {
  const std::string loser = Who(game, Other(game.winner()));
  const auto boards = [&](v1::BoardState state) {
    return std::ranges::count(game.boards(), state);
  };
  switch (game.end_reason()) {
    case v1::END_REASON_LINE:
      return absl::StrCat("Three in a line: ", game.boards().empty() ? "" : "boards ",
                          absl::StrJoin(game.winning_line(), "-"), ".");
    case v1::END_REASON_MOST_BOARDS:
      return absl::StrFormat("No move is left. X has %d boards and O has %d.",
                             boards(v1::BOARD_STATE_X_WON), boards(v1::BOARD_STATE_O_WON));
    case v1::END_REASON_RESIGNATION:
      return loser + " resigned.";
    case v1::END_REASON_TIMEOUT:
      return loser + " ran out of time.";
    case v1::END_REASON_AGREEMENT:
      return "The players agreed a draw.";
    case v1::END_REASON_ABORTED:
      if (!latest.has_aborted()) return "The game was aborted.";
      return "The game was aborted by " + Who(game, latest.aborted().mark()) + ".";
    case v1::END_REASON_NO_SHOW:
      return NoShow(game, latest);
    case v1::END_REASON_ADJUDICATION:
      return "The game's owner, or an admin, ended it.";
    case v1::END_REASON_ABANDONED:
      return loser + " left the game.";
    default:
      return "No move is left.";
  }
}

std::string Verdict(const v1::Game& game) {
  if (game.result() == v1::GAME_RESULT_ABORTED) return "No result";
  if (game.winner() == v1::MARK_UNSPECIFIED) return "It is a draw";
  return NameOf(game, game.winner()) + " wins";
}

}  // namespace

std::string Who(const v1::Game& game, v1::Mark mark) {
  const std::string letter(1, LetterOf(mark));
  const std::string name = NameOf(game, mark);
  return name == letter ? letter : absl::StrCat(name, " (", letter, ")");
}

std::string MoveText(const v1::Move& move) { return WriteMove(MoveAt(move.board(), move.cell())); }

std::string DescribeState(const v1::Game& game, const v1::Event& latest) {
  if (game.state() == v1::GAME_STATE_WAITING) return "Waiting for a player to join";
  if (game.state() == v1::GAME_STATE_IN_PROGRESS) {
    return absl::StrCat(
        Who(game, game.turn()), " to move",
        game.required_board() ? absl::StrCat(" in board ", game.required_board()) : "");
  }
  return Ending(game, latest) + "\n" + Verdict(game);
}

std::string DescribeOffer(const v1::Game& game, v1::Mark offerer, v1::OfferKind kind) {
  if (kind == v1::OFFER_KIND_DRAW) return Who(game, offerer) + " offers a draw.";
  const bool answered = game.turn() == offerer;
  return Who(game, offerer) + " asks to take a move back" + (answered ? ", and the reply." : ".");
}

std::string DescribeEvent(const v1::Game& game, const v1::Event& event) {
  const std::string verdict = game.state() == v1::GAME_STATE_FINISHED
                                  ? absl::StrCat(Ending(game, event), " ", Verdict(game), ".")
                                  : "";
  switch (event.kind_case()) {
    case v1::Event::kCreated:
      return absl::StrCat("Created: ", Who(game, v1::MARK_X), " vs ", Who(game, v1::MARK_O), ".");
    case v1::Event::kJoined:
      return Who(game, event.joined().mark()) + " joined.";
    case v1::Event::kMoved:
      return absl::StrCat(Who(game, event.moved().mark()), " played ",
                          MoveText(event.moved().move()), verdict.empty() ? "." : ". ", verdict);
    case v1::Event::kOffered:
      return DescribeOffer(game, event.offered().mark(), event.offered().kind());
    case v1::Event::kDeclined:
      return absl::StrCat(Who(game, event.declined().mark()), " declined the ",
                          event.declined().kind() == v1::OFFER_KIND_DRAW ? "draw." : "takeback.");
    case v1::Event::kTakenBack:
      return Who(game, event.taken_back().mark()) + " took a move back.";
    case v1::Event::kTimeAdded:
      return absl::StrFormat("The server was away, so %s gets %.1f s back.",
                             Who(game, event.time_added().mark()),
                             absl::ToDoubleSeconds(Span(event.time_added().amount())));
    default:
      return verdict.empty() ? "The game changed." : verdict;
  }
}

std::string DescribeClaim(const v1::Game& game, absl::Duration wait) {
  const int64_t seconds = absl::ToInt64Seconds(absl::Ceil(wait, absl::Seconds(1)));
  return absl::StrCat(Who(game, game.turn()), " has left. You can claim the win",
                      seconds > 0 ? absl::StrCat(" in ", seconds, " s.") : ".");
}

std::string ShortState(const v1::Game& game) {
  if (game.state() == v1::GAME_STATE_WAITING) return "waiting";
  if (game.state() == v1::GAME_STATE_IN_PROGRESS) {
    return absl::StrFormat("%c to move", LetterOf(game.turn()));
  }
  if (game.result() == v1::GAME_RESULT_ABORTED) return "aborted";
  if (game.winner() == v1::MARK_UNSPECIFIED) return "draw";
  return absl::StrFormat("%c won", LetterOf(game.winner()));
}

std::string Summarize(const v1::Game& game) {
  return absl::StrFormat("%s %-8s %-9s %s vs %s", Printable(game.id()),
                         game.variant() == v1::VARIANT_ULTIMATE ? "ultimate" : "classic",
                         ShortState(game), Printable(game.x().name()), Printable(game.o().name()));
}

std::string DescribeRules(v1::Variant variant, v1::Tiebreak tiebreak) {
  if (variant != v1::VARIANT_ULTIMATE) {
    return "X and O take turns to mark a free cell, and X goes first. Three in a row, a\n"
           "column or a diagonal wins. A full board with no line is a draw.";
  }
  return absl::StrCat(
      "There are nine small boards. Three marks in a line win a board, and three\n"
      "boards in a line win the game. X goes first, anywhere.\n"
      "The cell that you take sends your opponent to the board in the same place:\n"
      "take a top left cell, and they must play in the top left board. If that\n"
      "board is won or full, they may play in any open one.\n",
      tiebreak == v1::TIEBREAK_MOST_BOARDS ? "If no move is left, whoever has won more boards wins."
                                           : "If no move is left, it is a draw.");
}

}  // namespace tictactoe::cli
