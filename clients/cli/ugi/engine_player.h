// A UGI engine that chooses one seat's moves.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "clients/cli/ugi/engine_process.h"
#include "tictactoe/engine/types.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

// Each failure names the engine, and has its last output as details.
class EnginePlayer {
 public:
  // Blocks until the engine is ready. `most` is the longest that it may take for a move, or zero.
  static absl::StatusOr<std::unique_ptr<EnginePlayer>> Start(const std::string& command,
                                                             absl::Duration most);
  ~EnginePlayer();

  // Tells the engine of a new game, and blocks until it is ready for that. Call it before the seat
  // is taken.
  absl::Status PrepareGame(v1::Tiebreak tiebreak);

  // As it calls itself, fit for a seat. It may be empty.
  const std::string& name() const { return name_; }
  bool knows_tiebreaks() const { return knows_tiebreaks_; }

  // Keeps the engine in step with `game`, in which it plays `mark`, and gives its move once it has
  // one. It does not block. Call it when a descriptor is readable, when the game changes, and a few
  // times a second. `now` is the server's time.
  absl::StatusOr<std::optional<Move>> Advance(const v1::Game& game, v1::Mark mark, absl::Time now);
  std::vector<int> descriptors() const { return process_.descriptors(); }

 private:
  struct Search {
    std::string position;  // The game's id and record, to tell whether the answer is still wanted.
    absl::Time began;
    absl::Time limit;  // When to say `stop`; and once that is said, when to give up.
    bool stopped = false;
  };

  EnginePlayer(const std::string& command, absl::Duration most);
  absl::Status Ask(const std::string& question, const std::string& answer, absl::Duration patience);
  void Learn(const std::vector<std::string>& words);
  void BeginSearch(const v1::Game& game, absl::Time now);
  absl::Status Hurry(bool wanted);
  absl::StatusOr<std::optional<Move>> Judge(const std::string& square, const v1::Game& game) const;
  absl::Status Failure(const std::string& what) const;

  const std::string command_;
  const absl::Duration most_;
  EngineProcess process_;
  std::string name_;
  bool knows_tiebreaks_ = false;
  std::optional<Search> search_;
};

}  // namespace tictactoe::cli
