#include "clients/cli/commands/records.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {

Record RecordOf(const v1::Game& game) {
  const Rules rules = {
      game.variant() == v1::VARIANT_ULTIMATE ? Variant::kUltimate : Variant::kClassic,
      game.tiebreak() == v1::TIEBREAK_MOST_BOARDS ? Tiebreak::kMostBoards : Tiebreak::kNone};
  Record record = ReadRecord(game.record(), rules);
  if (game.winner() != v1::MARK_UNSPECIFIED) {
    record.result = game.winner() == v1::MARK_X ? Outcome::kXWon : Outcome::kOWon;
  } else if (game.state() == v1::GAME_STATE_FINISHED && game.result() != v1::GAME_RESULT_ABORTED) {
    record.result = Outcome::kDrawn;
  }
  return record;
}

v1::Game GameAfter(const v1::Game& game, size_t moves) {
  const Record record = RecordOf(game);
  Position position(record.position.rules());
  v1::Game past;
  past.set_variant(game.variant());
  for (const Move move : std::span(record.moves).first(moves)) {
    position.Play(move);
    *past.mutable_last_move() = ToProto(move);
  }
  for (const std::string& row : WriteRows(position)) past.add_rows(row);
  for (const Move move : position.LegalMoves()) *past.add_legal_moves() = ToProto(move);
  for (const int square : Each(position.WinningLine())) past.add_winning_line(square);
  constexpr std::array kStates = {v1::BOARD_STATE_OPEN, v1::BOARD_STATE_X_WON,
                                  v1::BOARD_STATE_O_WON, v1::BOARD_STATE_DRAWN};
  for (int board = 1; board <= std::min(game.boards_size(), 9); ++board) {
    past.add_boards(kStates[static_cast<size_t>(position.BoardOutcome(board))]);
  }
  return past;
}

std::string Export(const v1::Game& game) {
  std::vector<std::pair<std::string, std::string>> tags = {
      {"Game", Printable(game.id())},
      {"Date", absl::FormatTime("%Y.%m.%d", Moment(game.create_time()), absl::UTCTimeZone())},
      {"X", Printable(game.x().name())},
      {"O", Printable(game.o().name())}};
  if (game.state() == v1::GAME_STATE_FINISHED) {
    const std::string reason = absl::AsciiStrToLower(v1::EndReason_Name(game.end_reason()));
    tags.emplace_back("Termination", absl::StripPrefix(reason, "end_reason_"));
  }
  const Record record = RecordOf(game);
  return WriteGame(record.position.rules(), record.moves, record.result, tags);
}

}  // namespace tictactoe::cli
