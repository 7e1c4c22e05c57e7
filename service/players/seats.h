// What a game's change means for the players who sit in it.
#pragma once

#include "service/game/decide.h"
#include "service/players/tables.h"

namespace tictactoe::service {

inline std::optional<Mark> SeatOfPlayer(const Game& game, const PlayerId& player) {
  return SeatOfToken(game, Verifier::OfPlayer(player));
}

inline std::vector<TopicId> TopicsOfPlayers(const Game& game) {
  std::vector<TopicId> topics;
  for (const Mark mark : kMarks) {
    if (const std::optional<PlayerId> player = game.player(mark))
      topics.push_back(PlayerTopic(*player));
  }
  return topics;
}

// Has the players' streams told of the change. Also keeps a player who is being erased from taking
// a seat, which the erasure could miss.
inline void AddPlayerRiders(Change& change) {
  const Game& game = change.game();
  if (!game.has_players()) return;
  std::ranges::move(TopicsOfPlayers(game), std::back_inserter(change.topics));
  for (const Mark mark : kMarks) {
    const std::optional<PlayerId> player = game.player(mark);
    if (!player || (change.before && change.before->player(mark))) continue;
    change.riders.conditions.push_back(PlayerIsThere(*player));
    change.riders.hopes.push_back({SelectPlayer(*player), PlayerNotFound()});
  }
}

}  // namespace tictactoe::service
