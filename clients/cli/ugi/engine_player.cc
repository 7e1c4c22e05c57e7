#include "clients/cli/ugi/engine_player.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/session/inbox.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/glyphs.h"
#include "clients/cli/ugi/go_command.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr absl::Duration kTimeToStart = absl::Seconds(10);
constexpr absl::Duration kTimeToLoad = absl::Minutes(1);
// How far past its time an engine may think before it is told to stop, and then has to answer.
constexpr absl::Duration kTimeToOverrun = absl::Seconds(1);
constexpr absl::Duration kTimeToStop = absl::Seconds(4);
constexpr size_t kLongestSeatName = 64;

std::vector<std::string> WordsOf(const std::string& line) {
  return absl::StrSplit(line, absl::ByAnyChar(" \t"), absl::SkipEmpty());
}

std::string PositionKey(const v1::Game& game) { return game.id() + " " + game.record(); }

}  // namespace

EnginePlayer::EnginePlayer(const std::string& command, absl::Duration most)
    : command_(command), most_(most), process_(command) {}

EnginePlayer::~EnginePlayer() { process_.Send("quit"); }

absl::StatusOr<std::unique_ptr<EnginePlayer>> EnginePlayer::Start(const std::string& command,
                                                                  absl::Duration most) {
  std::unique_ptr<EnginePlayer> engine(new EnginePlayer(command, most));
  absl::Status status = engine->Ask("ugi", "ugiok", kTimeToStart);
  if (status.ok()) status = engine->Ask("isready", "readyok", kTimeToStart);
  RETURN_IF_ERROR(status);
  return engine;
}

absl::Status EnginePlayer::Ask(const std::string& question, const std::string& answer,
                               absl::Duration patience) {
  process_.Send(question);
  for (const absl::Time limit = absl::Now() + patience; absl::Now() < limit;) {
    for (const std::string& line : process_.ReadLines()) {
      const std::vector<std::string> words = WordsOf(line);
      if (!words.empty() && words[0] == answer) return absl::OkStatus();
      if (!words.empty() && words[0] == "bestmove") search_.reset();  // Of the game before.
      Learn(words);
    }
    if (process_.ended()) return Failure(process_.DescribeEnd());
    AwaitAny(descriptors(), absl::Milliseconds(200));
  }
  return Failure(absl::StrCat("did not answer `", question, "` with `", answer, "` in ",
                              absl::FormatDuration(patience)));
}

void EnginePlayer::Learn(const std::vector<std::string>& words) {
  if (words.size() < 3 || words[1] != "name") return;
  if (words[0] == "option" && absl::EqualsIgnoreCase(words[2], "Tiebreak")) knows_tiebreaks_ = true;
  if (words[0] == "id") {
    const std::string name = Printable(absl::StrJoin(words.begin() + 2, words.end(), " "));
    name_ = Narrow(Widen(name).substr(0, kLongestSeatName));
  }
}

absl::StatusOr<std::optional<Move>> EnginePlayer::Advance(const v1::Game& game, v1::Mark mark,
                                                          absl::Time now) {
  const bool same_position = search_ && search_->position == PositionKey(game);
  const bool wanted = same_position && game.turn() == mark;
  if (same_position && game.end_reason() == v1::END_REASON_TIMEOUT) {
    process_.ReadLines();
    return Failure("gave no move before its time ran out");
  }
  for (const std::string& line : process_.ReadLines()) {
    const std::vector<std::string> words = WordsOf(line);
    if (!search_ || words.empty() || words[0] != "bestmove") continue;
    search_.reset();
    if (wanted) return Judge(words.size() > 1 ? words[1] : "", game);
  }
  if (IsFinished(game)) {
    if (search_) Hurry(/*wanted=*/false).IgnoreError();  // It matters only if there is a rematch.
    return std::nullopt;
  }
  if (process_.ended()) return Failure(process_.DescribeEnd());
  if (search_) {
    if (absl::Status status = Hurry(wanted); !status.ok()) return status;
    return std::nullopt;
  }
  if (game.turn() == mark) BeginSearch(game, now);
  return std::nullopt;
}

absl::Status EnginePlayer::PrepareGame(v1::Tiebreak tiebreak) {
  if (knows_tiebreaks_) {
    const bool most_boards = tiebreak == v1::TIEBREAK_MOST_BOARDS;
    process_.Send(
        absl::StrCat("setoption name Tiebreak value ", most_boards ? "most_boards" : "none"));
  }
  process_.Send("uginewgame");
  return Ask("isready", "readyok", kTimeToLoad);
}

// The whole record is sent each time, so the engine needs no word of a takeback or a restore.
void EnginePlayer::BeginSearch(const v1::Game& game, absl::Time now) {
  std::string position = game.record().empty() ? "position startpos" : "position startpos moves";
  for (const Move move : RecordOf(game).moves) position += " " + WriteUgiMove(move);
  const GoCommand go = GoCommandFor(game, now, most_);
  process_.Send(position);
  process_.Send(go.text);
  const absl::Time began = absl::Now();
  search_ = {PositionKey(game), began, began + go.expected + kTimeToOverrun};
}

// Stops a search that is late, or no longer `wanted`. Fails if the engine does not answer that.
absl::Status EnginePlayer::Hurry(bool wanted) {
  const absl::Time now = absl::Now();
  if (!search_->stopped && (!wanted || now >= search_->limit)) {
    process_.Send("stop");
    search_->stopped = true;
    // An engine that reads no input while it thinks still has the time that it was given.
    search_->limit = std::max(search_->limit, now) + kTimeToStop;
  }
  if (now < search_->limit) return absl::OkStatus();
  return Failure(absl::StrFormat("has hung: it gave no move in %.0f s, even when told to stop",
                                 absl::ToDoubleSeconds(now - search_->began)));
}

absl::StatusOr<std::optional<Move>> EnginePlayer::Judge(const std::string& square,
                                                        const v1::Game& game) const {
  const std::optional<Move> move = ReadUgiMove(square);
  if (!move) return Failure("played " + Quote(square) + ", which is not a square from a1 to i9");
  const Position position = RecordOf(game).position;
  if (const std::optional<Illegal> why = position.Check(*move)) {
    std::string reason = Explain(*why, position, *move);
    if (reason.ends_with('.')) reason.pop_back();
    return Failure(
        absl::StrCat("played the illegal move ", square, " (", WriteMove(*move), "). ", reason));
  }
  return move;
}

absl::Status EnginePlayer::Failure(const std::string& what) const {
  const std::vector<std::string> output = process_.LastOutput();
  return WithDetails(absl::FailedPreconditionError(
                         absl::StrCat("The engine `", command_, "` ", what, ". ",
                                      output.empty() ? "It wrote nothing." : "Its last output:")),
                     output);
}

}  // namespace tictactoe::cli
