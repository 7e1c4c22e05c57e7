// What the users of the fault run and of the simulation do, and how the checkers are told of it.
#pragma once

#include <optional>
#include <variant>

#include "tests/robustness/history.h"
#include "tictactoe/engine/random.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::testing {

struct Choice {
  std::variant<v1::MakeMoveRequest, v1::MakeOfferRequest, v1::AnswerOfferRequest,
               v1::AbortGameRequest, v1::EndGameRequest>
      request;
  Act act;

  bool is_a_move() const { return request.index() == 0; }
};

// Turns on all that can be allowed, and the feed, each for about half of all games. A quarter of
// timed games do not forgive outages.
void TurnSomeOn(v1::CreateGameRequest& request, Random& random);

// One of the calls that `game` says can be made, and most often a move. Nothing if a bot is to
// move.
std::optional<Choice> Choose(const v1::Game& game, const v1::CreateGameResponse& secrets,
                             Random& random);
// Whether a chosen call can be refused so, just because another came first.
bool IsALostRace(const Choice& choice, const std::string& reason);

// The secrets of `rematch`, given those of the game before it.
v1::CreateGameResponse SwapSides(const v1::CreateGameResponse& secrets, const v1::Game& rematch);

// Does nothing unless the choice is a move.
void NoteUnmadeMove(const Choice& choice, absl::Time due_by, Story& story);

Sight SightOf(const v1::Game& game);
// Works out each version from the events alone, except the last, which is the game as given.
void NoteStored(const v1::GetGameResponse& stored, Story& story);

}  // namespace tictactoe::testing
