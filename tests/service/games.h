// Ready-made games for the tests of the gRPC-free core.
#pragma once

#include "gmock/gmock.h"
#include "service/base/clock.h"
#include "service/game/decide.h"
#include "service/play/secrets.h"
#include "tests/support/records.h"

namespace tictactoe::service {

inline const absl::Time kStart = absl::FromUnixSeconds(1'800'000'000);

// Stands at kStart until a test moves it on.
struct SteppedClock final : Clock {
  absl::Time Now() const override { return kStart + elapsed; }
  SteadyTime SteadyNow() const override { return SteadyTime(absl::ToChronoNanoseconds(elapsed)); }
  absl::Duration elapsed;
};

inline Verifier Secret(uint8_t number) { return {{number}}; }
inline const Verifier kXSecret = Secret(1);
inline const Verifier kOSecret = Secret(2);
inline const Verifier kOwnerKey = Secret(3);

inline Game NewGame(const Settings& settings = {}, absl::Time created = kStart,
                    const std::string& request_id = "", const Verifier& owner = kOwnerKey) {
  return {std::make_shared<Setup>(
              Setup{NewGameId(), settings, owner, request_id, {kXSecret, kOSecret}}),
          created};
}

inline GamePtr Share(Game game) { return std::make_shared<Game>(std::move(game)); }

// The game after a command that must change it.
inline Game Then(const Game& game, const Command& command, absl::Time now = kStart) {
  const Decision decision = Decide(game, command, now);
  EXPECT_TRUE(decision.next) << decision.answer;
  return decision.next.value_or(game);
}

inline MakeMove FirstLegalMove(const Game& game) {
  const Move move = game.position().LegalMoves()[0];
  return {game.position().turn(), move.board, move.cell, game.next_move_number()};
}

}  // namespace tictactoe::service
