#include "service/play/scheduler.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

// A move in the same commit waits for them all.
constexpr int kGamesPerClaim = 64;
// How long other replicas leave a claimed game alone.
constexpr absl::Duration kLease = absl::Seconds(3);
// Keeps a backlog of expiry, or work that another replica holds, from taking the store's whole
// time.
constexpr absl::Duration kShortestPause = absl::Milliseconds(5);

}  // namespace

Scheduler::Scheduler(Background& background, Store& store, Referee& referee, Bots& bots,
                     const Heartbeat& heartbeat, absl::Duration poll_interval)
    : background_(background),
      store_(store),
      referee_(referee),
      bots_(bots),
      heartbeat_(heartbeat),
      poll_interval_(poll_interval),
      play_alarm_(background.loop()),
      expiry_alarm_(background.loop()),
      expiry_pace_(kGamesPerClaim) {}

void Scheduler::Start() {
  background_.Spawn(Serve(DueKind::kPlay, play_alarm_));
  background_.Spawn(Serve(DueKind::kExpire, expiry_alarm_));
}

void Scheduler::Notice(const GamePtr& game) {
  expiry_pace_.NoteChange(game->update_time(), /*made_a_game=*/game->version() == 1);
  bots_.Prompt(game);
  WakeBy(play_alarm_, *game, game->deadline());
  WakeBy(expiry_alarm_, *game, game->expire_time());
}

void Scheduler::WakeBy(Alarm& alarm, const Game& game, absl::Time due) {
  // A poll comes before anything later, and finds it in the store.
  if (due > game.update_time() + 2 * poll_interval_) return;
  const Clock& clock = background_.clock();
  alarm.RingBy(clock.After(due - clock.Now()));
}

Task<> Scheduler::Serve(DueKind kind, Alarm& alarm) {
  const Clock& clock = background_.clock();
  while (!background_.stopping()) {
    const Call call = background_.NewCall();
    const absl::Time now = kind == DueKind::kPlay ? call.arrival : heartbeat_.ExpiryTime();
    const auto claim = [kind, now](Database& database) {
      return database.Claim(kind, now, now + kLease, kGamesPerClaim);
    };
    const absl::StatusOr<Claimed> claimed = co_await store_.committer.Run(call, claim);

    absl::Duration pause = poll_interval_;
    if (claimed.ok()) {
      if (kind == DueKind::kPlay) StartPlay(*claimed, now);
      if (kind == DueKind::kExpire) co_await ExpireAll(*claimed, now);
      const absl::Duration taken = clock.Now() - call.arrival;
      absl::Duration rest = kShortestPause;
      if (kind == DueKind::kExpire) {
        rest +=
            expiry_pace_.PauseAfter(static_cast<int>(claimed->games.size()), taken, clock.Now());
      }
      pause = std::min(pause, std::max(claimed->next_due - now - taken, rest));
    }
    co_await alarm.Wait(clock.After(pause), call.stop);
  }
}

// Nothing here is waited for, so that one slow game holds up no other's clock.
void Scheduler::StartPlay(const Claimed& claimed, absl::Time now) {
  absl::Duration lag;
  for (const GameId& id : claimed.damaged) background_.Spawn(DisposeOfDamaged(DueKind::kPlay, id));
  for (const GamePtr& game : claimed.games) {
    lag = std::max(lag, now - DueWork(*game).second);
    if (now < game->deadline()) {
      bots_.Prompt(game);
    } else if (timeouts_.Begin(*game)) {
      background_.Spawn(TimeOut(game));
    }
  }
  lag_micros_ = absl::ToInt64Microseconds(lag);
}

// What fails here or in Expire is still due, and a later claim brings it back.
Task<> Scheduler::TimeOut(GamePtr game) {
  const Call call = background_.NewCall();
  const Command command = CheckClock();
  (co_await referee_.Run(call, game->id(), command)).IgnoreError();
  timeouts_.End(*game);
}

Task<> Scheduler::ExpireAll(const Claimed& claimed, absl::Time now) {
  TaskGroup removals;
  for (const GameId& id : claimed.damaged) removals.Spawn(DisposeOfDamaged(DueKind::kExpire, id));
  for (const GamePtr& game : claimed.games) {
    // The game's own bytes have a checksum, and the column that made it due has none.
    if (now >= game->expire_time()) removals.Spawn(Expire(game));
  }
  co_await removals.Join();
}

Task<> Scheduler::Expire(GamePtr game) {
  const Call call = background_.NewCall();
  (co_await referee_.Erase(call, game)).IgnoreError();
}

Task<> Scheduler::DisposeOfDamaged(DueKind kind, GameId id) {
  store_.context.observer.on_failure(GameDamaged(id));
  const Call call = background_.NewCall();
  if (kind == DueKind::kPlay) {
    (co_await referee_.SetAside(call, id)).IgnoreError();
  } else {
    (co_await referee_.EraseDamaged(call, id, std::nullopt)).IgnoreError();
  }
}

}  // namespace tictactoe::service
