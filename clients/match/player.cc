#include "clients/match/player.h"

#include <poll.h>

#include <sstream>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::match {
namespace {

// How much longer than twice its time an engine may stay silent.
constexpr absl::Duration kGrace = absl::Seconds(5);
constexpr absl::Duration kTimeToStart = absl::Seconds(20);

// 0 unless `spec` names a level.
int LevelOf(const std::string& spec) {
  int level = 0;
  const bool has_number = spec.starts_with("level:") && absl::SimpleAtoi(spec.substr(6), &level);
  return has_number && level >= 1 && level <= kMaxLevel ? level : 0;
}

std::string UgiTurn(const std::vector<Move>& moves, int milliseconds) {
  std::string text = moves.empty() ? "position startpos" : "position startpos moves";
  for (const Move move : moves) text += ' ' + WriteUgiMove(move);
  return absl::StrCat(text, "\ngo movetime ", milliseconds);
}

std::string CodinGameTurn(const std::vector<Move>& moves, const MoveList& offered) {
  const auto line = [](Move move) {
    return absl::StrCat(PlaceOf(move).row, " ", PlaceOf(move).column);
  };
  std::string text =
      absl::StrCat(moves.empty() ? "-1 -1" : line(moves.back()), "\n", offered.size());
  for (const Move move : offered) text += '\n' + line(move);
  return text;
}

// This and the next give nothing for a line that is not an answer.
std::optional<Player::Answer> ReadUgiAnswer(const std::string& line) {
  std::istringstream words(line);
  std::string command;
  std::string square;
  words >> command >> square;
  if (command != "bestmove") return std::nullopt;
  if (const std::optional<Move> move = ReadUgiMove(square)) return Player::Answer{move};
  return Player::Answer{.fault = "answered " + Quote(line) + ", which names no square"};
}

std::optional<Player::Answer> ReadCodinGameAnswer(const std::string& line) {
  std::istringstream words(line);
  Place place = {};
  const auto is_on_grid = [](int index) { return index >= 0 && index < 9; };
  if (!(words >> place.row >> place.column)) return std::nullopt;
  if (!is_on_grid(place.row) || !is_on_grid(place.column)) return std::nullopt;
  return Player::Answer{MoveAt(place)};
}

}  // namespace

bool Player::IsSpec(const std::string& spec) {
  return LevelOf(spec) != 0 || spec.starts_with("codingame:") || spec.starts_with("ugi:") ||
         (spec.starts_with("ugi,") && spec.find(':') != std::string::npos);
}

Player::Player(const std::string& spec, Tiebreak tiebreak, int move_milliseconds, uint64_t seed)
    : level_(LevelOf(spec)),
      seed_(seed),
      ugi_(spec.starts_with("ugi")),
      move_milliseconds_(move_milliseconds) {
  if (level_ != 0) {
    searcher_.emplace(level_ == kMaxLevel ? Searcher::kDefaultMemory : 0);
    return;
  }
  process_.emplace("exec " + spec.substr(spec.find(':') + 1));
  if (!ugi_) return;
  process_->Send("ugi");
  AwaitLine("ugiok");
  if (tiebreak == Tiebreak::kMostBoards)
    process_->Send("setoption name Tiebreak value most_boards");
  const std::vector<std::string> options = absl::StrSplit(spec.substr(0, spec.find(':')), ',');
  for (size_t i = 1; i < options.size(); ++i) {
    const std::pair<std::string, std::string> option = absl::StrSplit(options[i], '=');
    process_->Send("setoption name " + option.first + " value " + option.second);
  }
  process_->Send("uginewgame\nisready");
  AwaitLine("readyok");
}

Player::Answer Player::Choose(const std::vector<Move>& moves, const Position& position,
                              std::optional<Move> dictated) {
  if (dictated && (ugi_ || level_ != 0)) return {dictated};
  if (level_ != 0) return {ChooseMove(*searcher_, position, level_, {.seed = seed_})};
  if (ugi_) {
    process_->Send(UgiTurn(moves, move_milliseconds_));
  } else if (dictated) {
    MoveList offered;
    offered.push_back(*dictated);
    process_->Send(CodinGameTurn(moves, offered));
  } else {
    process_->Send(CodinGameTurn(moves, position.LegalMoves()));
  }
  return AwaitAnswer(position);
}

std::optional<std::string> Player::ReadLine(absl::Time deadline) {
  while (unread_.empty() && !process_->ended() && absl::Now() < deadline) {
    std::vector<pollfd> pipes;
    for (const int descriptor : process_->descriptors()) pipes.push_back({descriptor, POLLIN, 0});
    poll(pipes.data(), pipes.size(), /*timeout=*/100);
    for (std::string& line : process_->ReadLines()) unread_.push_back(std::move(line));
  }
  if (unread_.empty()) return std::nullopt;
  std::string line = std::move(unread_.front());
  unread_.pop_front();
  return line;
}

// One that never says it forfeits at its first move.
void Player::AwaitLine(const std::string& wanted) {
  const absl::Time deadline = absl::Now() + kTimeToStart;
  while (const std::optional<std::string> line = ReadLine(deadline)) {
    if (line->starts_with(wanted)) return;
  }
}

Player::Answer Player::AwaitAnswer(const Position& position) {
  const absl::Duration patience = kGrace + 2 * absl::Milliseconds(move_milliseconds_);
  const absl::Time deadline = absl::Now() + patience;
  while (const std::optional<std::string> line = ReadLine(deadline)) {
    const std::optional<Answer> answer = ugi_ ? ReadUgiAnswer(*line) : ReadCodinGameAnswer(*line);
    if (!answer) continue;
    if (!answer->move) return *answer;
    const Move move = *answer->move;
    const std::optional<Illegal> why = position.Check(move);
    if (!why) return *answer;
    return {.fault = "played " + WriteMove(move) + ". " + Explain(*why, position, move)};
  }
  if (!process_->ended()) return {.fault = "gave no move in " + absl::FormatDuration(patience)};
  const std::vector<std::string> output = process_->LastOutput();
  return {.fault =
              "ended without moving" + (output.empty() ? "" : ", after " + Quote(output.back()))};
}

}  // namespace tictactoe::match
