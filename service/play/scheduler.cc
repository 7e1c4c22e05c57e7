#include "service/play/scheduler.h"

#include <algorithm>
#include <latch>

#include "absl/hash/hash.h"
#include "tictactoe/engine/levels.h"

namespace tictactoe::service {
namespace {

// Small enough that moves in the same commit do not notice.
constexpr int kChoresPerPoll = 64;
// How long other replicas leave a claimed game alone.
constexpr absl::Duration kLease = absl::Seconds(3);
// Keeps a backlog of expiry, or work that another replica holds, from taking the store's whole
// time.
constexpr absl::Duration kShortestPause = absl::Milliseconds(5);
// What a bot leaves on its clock for the commit.
constexpr absl::Duration kCommitAllowance = absl::Milliseconds(40);

}  // namespace

Scheduler::Scheduler(Store& store, Referee& referee, SearchPool& pool, WallClock now,
                     absl::Duration poll_interval)
    : store_(store),
      referee_(referee),
      pool_(pool),
      now_(std::move(now)),
      poll_interval_(poll_interval),
      thread_([this](const std::stop_token& stop) { Serve(stop); }) {}

void Scheduler::Stop() { thread_ = {}; }

void Scheduler::Notice(const GamePtr& game) {
  if (game->bot_to_move() != 0) StartBot(game);
  const absl::Time due = std::min(game->turn_deadline(), game->expire_time());
  const std::scoped_lock lock(mutex_);
  if (due >= wake_at_) return;
  wake_at_ = due;
  wake_.notify_one();
}

void Scheduler::Serve(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    const absl::Time next_play = Poll(Chore::kPlay);
    const absl::Time next_expiry = Poll(Chore::kExpire);
    std::unique_lock lock(mutex_);
    wake_at_ = std::min({wake_at_, next_play, next_expiry, now_() + poll_interval_});
    for (absl::Time planned = absl::InfiniteFuture(); wake_at_ < planned;) {
      planned = wake_at_;
      const absl::Duration pause =
          std::clamp(planned - now_(), std::min(kShortestPause, poll_interval_), poll_interval_);
      wake_.wait_for(lock, stop, absl::ToChronoMicroseconds(pause),
                     [&] { return wake_at_ < planned; });
    }
    wake_at_ = absl::InfiniteFuture();
  }
}

absl::Time Scheduler::Poll(Chore chore) {
  const absl::Time now = now_();
  const absl::StatusOr<Claimed> claimed = store_.Await(Store::kWriter, [&](Database& database) {
    return database.Claim(chore, now, now + kLease, kChoresPerPoll);
  });
  if (!claimed.ok()) return absl::InfiniteFuture();

  // Shared, because the last count_down may still be running when the wait returns.
  const auto pending = std::make_shared<std::latch>(std::ssize(claimed->games));
  std::atomic<bool> failed = false;
  const auto finish = [&failed, pending](const auto& result) {
    if (!result.ok() && !absl::IsNotFound(result.status())) failed = true;
    pending->count_down();
  };
  absl::Duration lag;
  for (const absl::StatusOr<GamePtr>& game : claimed->games) {
    if (game.ok()) lag = std::max(lag, now - DueWork(**game).second);
    if (!game.ok()) {
      pending->count_down();  // An unreadable game is no reason to slow the others.
    } else if (chore == Chore::kExpire) {
      referee_.Erase(*game, finish);
    } else if (now >= (*game)->turn_deadline()) {
      referee_.Run((*game)->id(), CheckClock{}, finish);
    } else {
      Notice(*game);
      finish(game);
    }
  }
  pending->wait();
  if (chore == Chore::kPlay) lag_micros_ = absl::ToInt64Microseconds(lag);
  // What failed is still due, but trying again at once would only spin.
  return failed ? absl::InfiniteFuture() : claimed->next_due;
}

void Scheduler::StartBot(const GamePtr& game) {
  {
    const std::scoped_lock lock(mutex_);
    if (!thinking_.emplace(game->id(), game->version()).second) return;
  }
  const absl::Duration left = game->turn_deadline() - now_();
  const SteadyTime deadline =
      left == absl::InfiniteDuration()
          ? SteadyTime::max()
          : std::chrono::steady_clock::now() + absl::ToChronoNanoseconds(left);
  pool_.Add(SearchPool::BotTurn{deadline, std::bind_front(&Scheduler::PlayBot, this, game)});
}

void Scheduler::PlayBot(const GamePtr& game, Searcher& searcher, SearchLimits limits,
                        const std::stop_token& closing) {
  const Position& position = game->position();
  const TimeControl& control = game->settings().time_control;
  const absl::Time now = now_();
  absl::Duration time = absl::FromChrono(limits.time.value_or(std::chrono::seconds(1)));
  time = std::min(time, (game->turn_deadline() - now - kCommitAllowance) * 0.8);
  if (control.has_bank()) {
    const absl::Duration bank =
        game->time_left(position.turn()) - (now - game->update_time()) - 4 * kCommitAllowance;
    time = std::min(time,
                    absl::FromChrono(ThinkingTime(position, absl::ToChronoMicroseconds(bank),
                                                  absl::ToChronoMicroseconds(control.increment))));
  }
  limits.time = absl::ToChronoMicroseconds(time);
  limits.seed = absl::HashOf(game->id());
  const Move move = ChooseMove(searcher, position, game->bot_to_move(), limits);
  if (closing.stop_requested()) return;
  // If this fails, the game is still due and a later poll brings it back.
  referee_.Run(game->id(),
               MakeMove{position.turn(), move.board, move.cell, game->next_move_number()},
               [this, game](const absl::StatusOr<GamePtr>& /*result*/) {
                 const std::scoped_lock lock(mutex_);
                 thinking_.erase({game->id(), game->version()});
               });
}

}  // namespace tictactoe::service
