#include "service/play/bots.h"

#include <algorithm>

#include "tictactoe/engine/levels.h"

namespace tictactoe::service {
namespace {

// What a bot leaves on its clock for the commit.
constexpr absl::Duration kCommitAllowance = absl::Milliseconds(40);
// Only the top level searches by time. The others end within a few milliseconds.
constexpr std::chrono::seconds kTopLevelThought(1);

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

Analysis ChooseBotMove(const GamePtr& game, Searcher& searcher, SearchLimits limits) {
  limits.seed = game->id().ToSeed();
  return {.line = {ChooseMove(searcher, game->position(), game->bot_to_move(), limits)}};
}

// With no clock running, a bot waits for its turn to think, however long that is.
SearchPool::Request PlanTurn(const Clock& clock, const GamePtr& game) {
  const absl::Time now = clock.Now();
  const absl::Duration left = TimeBeforeDeadline(*game, now);
  const absl::Duration share = ShareOfBank(*game, now);
  const bool by_time =
      game->bot_to_move() == kMaxLevel && game->settings().rules.variant == Variant::kUltimate;
  return {.search = std::bind_front(ChooseBotMove, game),
          .length = by_time ? kTopLevelThought : std::chrono::seconds(0),
          .elastic = by_time,
          .hurry_at = clock.After(std::min(left * 0.7, share)),
          .give_up_at = clock.After(std::min(left * 0.8, 2 * share))};
}

}  // namespace

void Bots::Prompt(const GamePtr& game, const std::string& party) {
  if (game->bot_to_move() == 0 || background_.stopping()) return;
  if (begun_.Insert(*game)) background_.Spawn(Play(game, party));
}

absl::Status Bots::CheckRoom(const Call& call) const {
  if (turns_.HasRoomFor(call.party)) return absl::OkStatus();
  return LimitReached("max_bot_games", turns_.capacity());
}

Task<> Bots::Play(GamePtr game, std::string party) {
  const absl::StatusOr<Move> move = co_await Think(game, party);
  if (move.ok()) {
    const Command command =
        MakeMove{game->position().turn(), move->board, move->cell, game->next_move_number()};
    Call call = background_.NewCall();  // The move arrives now.
    call.party = party;
    (co_await referee_.Run(call, game->id(), command)).IgnoreError();
  }
  begun_.Erase(*game);
}

Task<absl::StatusOr<Move>> Bots::Think(const GamePtr& game, const std::string& party) {
  const std::stop_source eviction;
  FairShare::Holding turn;
  if (!turns_.Take(party, turn, eviction)) co_return absl::ResourceExhaustedError("");
  const Call call = {.party = party, .stop = eviction.get_token()};
  const SearchPool::Request request = PlanTurn(background_.clock(), game);
  const Arrivals::Entry expected = referee_.ExpectMove(game->id());
  CO_ASSIGN_OR_RETURN(const SearchResult result, co_await pool_.Run(call, request));
  // It has planned to be in time, so only a stall of this server can have made it late.
  if (TimeBeforeDeadline(*game, background_.clock().Now()) < absl::ZeroDuration()) {
    referee_.ExcuseDelay(game->id(), game->turn_deadline() - kCommitAllowance);
  }
  co_return result.analysis.best_move();
}

}  // namespace tictactoe::service
