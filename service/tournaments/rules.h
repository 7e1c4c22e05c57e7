// Every rule of a tournament but its pairing, as pure functions on its state. Each is safe to
// repeat, and a refusal changes nothing.
#pragma once

#include <functional>
#include <span>

#include "service/game/game.h"
#include "service/tournaments/pairing.h"

namespace tictactoe::service {

using NewId = std::function<GameId()>;

// One that has not begun by then is removed.
absl::Time ExpiryOf(const TournamentHead& tournament);

// What an entrant is known by to callers.
PlayerId PublicIdOf(const Tournament& tournament, int entrant);
std::optional<int> FindEntrant(const Tournament& tournament, const PlayerId& public_id);
PlayerId PublicIdOfBot(const GameId& tournament, int level);

// `entrant` gives the player or the level, and the rating.
absl::Status Enter(Tournament& tournament, const Entrant& entrant, bool by_organiser);
void Leave(Tournament& tournament, int entrant, bool by_organiser);
// Their results stay, as nobody's.
void EraseEntrant(Tournament& tournament, const PlayerId& player);

absl::Status Begin(Tournament& tournament);
void End(Tournament& tournament);
absl::Status Correct(Tournament& tournament, const GameId& game, Result result);

// `game` has ended, or is being removed.
GameOutcome OutcomeFor(const Game& game);
// For a game that has not been made. It has no result if the game should be.
GameOutcome OutcomeWithoutPlay(const Tournament& tournament, const Pairing& pairing);
void NoteOutcome(Tournament& tournament, const GameId& game, const GameOutcome& outcome);

// Does all that follows by itself, short of pairing: begins it when that is due, gives each game
// whose turn has come an id, and ends it after the last round.
void CarryOn(Tournament& tournament, absl::Time now, const NewId& new_id);
// Whether, after CarryOn, it waits for BeginRound.
bool NeedsARound(const Tournament& tournament);
void BeginRound(Tournament& tournament, std::span<const Meeting> meetings);

// All but the seats' names.
Settings SettingsOf(const Tournament& tournament, const Pairing& pairing);

}  // namespace tictactoe::service
