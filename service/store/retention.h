// How long games are kept.
#pragma once

#include <optional>

#include "service/game/game.h"

namespace tictactoe::service {

// Unless the operator states a time for all, a game that has been played is kept for ever.
struct Retention {
  static constexpr absl::Duration kForEver = absl::ZeroDuration();
  static constexpr absl::Duration kForUnplayed = absl::Hours(30 * 24);

  // For a game that has just had an event.
  absl::Duration For(const Game& game) const {
    return stated.value_or(game.was_played() ? kForEver : kForUnplayed);
  }
  // Nothing shows whether a damaged game was played.
  absl::Duration ForDamaged() const { return stated.value_or(kForEver); }

  // A stored game has the time that it was last written with, unless that would lose a played one.
  GamePtr ApplyToStored(GamePtr game) const {
    if (stated || game->retention() == kForEver || !game->was_played()) return game;
    const auto kept = std::make_shared<Game>(*game);
    kept->set_retention(kForEver);
    return kept;
  }

  std::optional<absl::Duration> stated;
};

}  // namespace tictactoe::service
