#include "service/play/bots.h"

#include <algorithm>

#include "tictactoe/engine/levels.h"

namespace tictactoe::service {
namespace {

// What a bot leaves on its clock for the commit.
constexpr absl::Duration kCommitAllowance = absl::Milliseconds(40);
// Well past the second that a bot may queue and the second that it may think.
constexpr absl::Duration kLongestTurn = absl::Seconds(3);

absl::Duration TimeBeforeDeadline(const Game& game, absl::Time now) {
  return game.turn_deadline() - now - kCommitAllowance;
}

// This move's part of the bank. Infinite if there is no bank.
absl::Duration ShareOfBank(const Game& game, absl::Time now) {
  const TimeControl& control = game.settings().time_control;
  if (!control.has_bank() || game.clocks().on_first_move()) return absl::InfiniteDuration();
  const absl::Duration spent = now - game.clocks().turn_began();
  const absl::Duration bank =
      game.clocks().bank(game.position().turn()) - spent - 4 * kCommitAllowance;
  return absl::FromChrono(ThinkingTime(game.position(), absl::ToChronoMicroseconds(bank),
                                       absl::ToChronoMicroseconds(control.increment)));
}

// The same on every replica, and different from game to game.
uint64_t SeedOf(const GameId& id) {
  uint64_t seed = 0;
  for (const uint8_t byte : id.bytes) seed = seed * 257 + byte;
  return seed;
}

Analysis ChooseBotMove(const Clock& clock, const GamePtr& game, Searcher& searcher,
                       SearchLimits limits) {
  const absl::Time now = clock.Now();
  if (limits.time) {
    const absl::Duration time =
        std::min({absl::FromChrono(*limits.time), TimeBeforeDeadline(*game, now) * 0.8,
                  ShareOfBank(*game, now)});
    limits.time = absl::ToChronoMicroseconds(time);
  }
  limits.seed = SeedOf(game->id());
  return {.line = {ChooseMove(searcher, game->position(), game->bot_to_move(), limits)}};
}

SearchPool::BotTurn PlanTurn(const Clock& clock, const GamePtr& game) {
  const absl::Time now = clock.Now();
  const absl::Duration longest =
      std::min({kLongestTurn, TimeBeforeDeadline(*game, now) * 0.9, 2 * ShareOfBank(*game, now)});
  return {.search = std::bind_front(ChooseBotMove, std::cref(clock), game),
          .deadline = clock.After(game->turn_deadline() - now),
          .needed_by = clock.After(longest)};
}

}  // namespace

void Bots::Prompt(const GamePtr& game) {
  if (game->bot_to_move() == 0 || background_.stopping()) return;
  if (thinking_.Begin(*game)) background_.Spawn(Play(game));
}

Task<> Bots::Play(GamePtr game) {
  Call call = background_.NewCall();
  const SearchPool::BotTurn turn = PlanTurn(background_.clock(), game);
  const absl::StatusOr<Analysis> choice = co_await pool_.Think(call, turn);
  if (choice.ok()) {
    const Move move = choice->best_move();
    const Command command =
        MakeMove{game->position().turn(), move.board, move.cell, game->next_move_number()};
    call = background_.NewCall();  // The move arrives now.
    (co_await referee_.Run(call, game->id(), command)).IgnoreError();
  }
  thinking_.End(*game);
}

}  // namespace tictactoe::service
