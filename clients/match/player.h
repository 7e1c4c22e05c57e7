// One engine, for one game of a match.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "clients/cli/ugi/engine_process.h"
#include "tictactoe/engine/search.h"

namespace tictactoe::match {

class Player {
 public:
  // A legal move, or else why the engine forfeits.
  struct Answer {
    std::optional<Move> move = {};
    std::string fault = {};
  };

  // `spec` is ugi[,OPTION=VALUE...]:COMMAND, codingame:COMMAND or level:NUMBER.
  static bool IsSpec(const std::string& spec);

  // `seed` is for a level, which keeps its own time.
  Player(const std::string& spec, Tiebreak tiebreak, int move_milliseconds, uint64_t seed);

  // `moves` lead to `position`. Lines that hold no move are passed over.
  //
  // CodinGame's protocol cannot set up a position, so a `dictated` move is offered as the only one.
  // An engine that ignores the offer may answer with another.
  Answer Choose(const std::vector<Move>& moves, const Position& position,
                std::optional<Move> dictated);

 private:
  Answer AwaitAnswer(const Position& position);
  // Nothing once it has ended, or `deadline` has passed.
  std::optional<std::string> ReadLine(absl::Time deadline);
  void AwaitLine(const std::string& wanted);

  const int level_;  // 0 for a program.
  const uint64_t seed_;
  std::optional<Searcher> searcher_;
  std::optional<cli::EngineProcess> process_;
  std::deque<std::string> unread_;
  const bool ugi_;
  const int move_milliseconds_;
};

}  // namespace tictactoe::match
