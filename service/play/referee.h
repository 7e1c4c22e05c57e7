// Runs commands: load, decide, record, answer. The rules themselves are all in Decide.
#pragma once

#include <string_view>

#include "service/game/decide.h"
#include "service/play/arrivals.h"
#include "service/play/outage_detector.h"
#include "service/play/recorder.h"
#include "service/play/roster.h"

namespace tictactoe::service {

class Referee {
 public:
  Referee(Store& store, Recorder& recorder, OutageDetector& outages, const Roster& roster)
      : store_(store), recorder_(recorder), outages_(outages), roster_(roster) {}

  // Gives the game after the command, which is judged as of the call's arrival. A `seat_token`
  // takes the place of the command's own verifier, which only the game can say how to make. It can
  // also fail as the store does, or because its caller has gone.
  Task<absl::StatusOr<GamePtr>> Run(const Call& call, const GameId& id, const Command& command,
                                    std::optional<std::string_view> seat_token = std::nullopt);

  // While the result exists, this server does not call the game's clock: a move is on its way.
  Arrivals::Entry ExpectMove(const GameId& id) { return {arrivals_, id, absl::InfinitePast()}; }
  // Has the time since `due` given back to the side to move, if the game forgives outages.
  void ExcuseDelay(const GameId& id, absl::Time due) { outages_.NoteRefusal(id, due); }

  // Gives back any time that is owed, and then ends the game if its deadline has passed. What fails
  // is still due, and a later claim brings it back.
  Task<> CheckClockOf(Call call, GameId id);

 private:
  // Leaves in `game` the last version that it has seen.
  Task<absl::StatusOr<GamePtr>> Judge(const Call& call, const GameId& id, const Command& command,
                                      std::optional<std::string_view> seat_token, GamePtr& game);
  // The game, with any dates that a wrong clock has left in the future put right.
  Task<absl::StatusOr<GamePtr>> Load(const Call& call, const GameId& id);

  Store& store_;
  Recorder& recorder_;
  OutageDetector& outages_;
  const Roster& roster_;
  Arrivals arrivals_;
};

}  // namespace tictactoe::service
