#include "clients/cli/records.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "clients/cli/messages.h"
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
