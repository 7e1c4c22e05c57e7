#include "tests/bench/match_player.h"

#include <sstream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::match {
namespace {

// How much longer than twice its time an engine may stay silent.
constexpr std::chrono::milliseconds kGrace(5000);

std::string UgiTurn(const std::vector<Move>& moves, int milliseconds) {
  std::string text = moves.empty() ? "position startpos" : "position startpos moves";
  for (const Move move : moves) text += ' ' + WriteUgiMove(move);
  return absl::StrCat(text, "\ngo movetime ", milliseconds, "\n");
}

std::string CodinGameTurn(const std::vector<Move>& moves, const MoveList& offered) {
  const auto line = [](Move move) {
    return absl::StrCat(PlaceOf(move).row, " ", PlaceOf(move).column, "\n");
  };
  std::string text =
      absl::StrCat(moves.empty() ? "-1 -1\n" : line(moves.back()), offered.size(), "\n");
  for (const Move move : offered) text += line(move);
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
  return spec.starts_with("codingame:") || spec.starts_with("ugi:") ||
         (spec.starts_with("ugi,") && spec.find(':') != std::string::npos);
}

Player::Player(const std::string& spec, Tiebreak tiebreak, int move_milliseconds)
    : process_({"sh", "-c", "exec 2>/dev/null; exec " + spec.substr(spec.find(':') + 1)}),
      ugi_(spec.starts_with("ugi")),
      move_milliseconds_(move_milliseconds) {
  if (!ugi_) return;
  process_.Send("ugi\n");
  process_.ReadUntil("ugiok");
  if (tiebreak == Tiebreak::kMostBoards) {
    process_.Send("setoption name Tiebreak value most_boards\n");
  }
  const std::vector<std::string> options = absl::StrSplit(spec.substr(0, spec.find(':')), ',');
  for (size_t i = 1; i < options.size(); ++i) {
    const std::pair<std::string, std::string> option = absl::StrSplit(options[i], '=');
    process_.Send("setoption name " + option.first + " value " + option.second + "\n");
  }
  process_.Send("uginewgame\nisready\n");
  process_.ReadUntil("readyok");
}

Player::Answer Player::Choose(const std::vector<Move>& moves, const Position& position,
                              std::optional<Move> dictated) {
  if (ugi_ && dictated) return {dictated};
  if (ugi_) {
    process_.Send(UgiTurn(moves, move_milliseconds_));
  } else if (dictated) {
    MoveList offered;
    offered.push_back(*dictated);
    process_.Send(CodinGameTurn(moves, offered));
  } else {
    process_.Send(CodinGameTurn(moves, position.LegalMoves()));
  }
  return AwaitAnswer(position);
}

Player::Answer Player::AwaitAnswer(const Position& position) {
  using std::chrono::milliseconds;
  using std::chrono::steady_clock;
  const milliseconds patience = kGrace + 2 * milliseconds(move_milliseconds_);
  const auto deadline = steady_clock::now() + patience;
  while (steady_clock::now() < deadline) {
    const auto line =
        process_.ReadLine(std::chrono::ceil<milliseconds>(deadline - steady_clock::now()));
    if (!line && steady_clock::now() < deadline) return {.fault = "ended without moving"};
    if (!line) break;
    const std::optional<Answer> answer = ugi_ ? ReadUgiAnswer(*line) : ReadCodinGameAnswer(*line);
    if (!answer) continue;
    if (!answer->move) return *answer;
    const Move move = *answer->move;
    const std::optional<Illegal> why = position.Check(move);
    if (!why) return *answer;
    return {.fault = "played " + WriteMove(move) + ". " + Explain(*why, position, move)};
  }
  return {.fault = absl::StrCat("gave no move in ", patience.count(), " ms")};
}

}  // namespace tictactoe::match
