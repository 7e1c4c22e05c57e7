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

Scheduler::Scheduler(const Parts& parts, absl::Duration poll_interval)
    : parts_(parts),
      background_(parts.background),
      poll_interval_(poll_interval),
      play_alarm_(background_.loop()),
      expiry_alarm_(background_.loop()),
      expiry_pace_(kGamesPerClaim) {}

void Scheduler::Start() {
  background_.Spawn(Serve(DueKind::kPlay, play_alarm_));
  background_.Spawn(Serve(DueKind::kExpire, expiry_alarm_));
}

void Scheduler::Notice(const Call& call, const Change& change) {
  const GamePtr& game = change.after;
  if (!game) return;
  expiry_pace_.NoteChange(game->update_time(), /*made_a_game=*/game->version() == 1);
  parts_.bots.Prompt(game, call.party);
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
  DueQueue queue(kind, parts_.store.retention());
  while (!background_.stopping()) {
    const Call call = background_.NewCall();
    const absl::Time now = kind == DueKind::kPlay ? call.arrival : parts_.outages.ExpiryTime();
    const auto claim = [&](SqlConnection& sql) {
      return queue.Claim(sql, now, kLease, kGamesPerClaim);
    };
    const absl::StatusOr<Claimed> claimed = co_await parts_.store.committer.Write(call, claim);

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
      parts_.bots.Prompt(game, /*party=*/"");
    } else if (timeouts_.Insert(*game)) {
      background_.Spawn(TimeOut(game));
    }
  }
  lag_micros_ = absl::ToInt64Microseconds(lag);
}

Task<> Scheduler::TimeOut(GamePtr game) {
  Task<> check = parts_.referee.CheckClockOf(background_.NewCall(), game->id());
  co_await check;
  timeouts_.Erase(*game);
}

Task<> Scheduler::ExpireAll(const Claimed& claimed, absl::Time now) {
  TaskGroup removals;
  for (const GameId& id : claimed.damaged) removals.Spawn(DisposeOfDamaged(DueKind::kExpire, id));
  for (const GamePtr& game : claimed.games) removals.Spawn(Expire(game, now));
  co_await removals.Join();
}

// The game decides, and not the column that made it due: that has no checksum, and may be out of
// date for a game that is kept. What fails here is still due, and a later claim brings it back.
Task<> Scheduler::Expire(GamePtr game, absl::Time now) {
  const Call call = background_.NewCall();
  if (now >= game->expire_time()) {
    (co_await parts_.remover.Erase(call, game)).IgnoreError();
  } else {
    const Change rewrite = {game, game};
    (co_await parts_.store.committer.Commit(call, rewrite)).IgnoreError();
  }
}

// It leaves play, and expires as if it had just had an event.
Task<> Scheduler::DisposeOfDamaged(DueKind kind, GameId id) {
  parts_.store.context.options.on_failure(GameDamaged(id));
  const Call call = background_.NewCall();
  const absl::Duration retention = parts_.store.retention().ForDamaged();
  const bool kept = retention == Retention::kForEver;
  const auto set_aside = [&](SqlConnection& sql) {
    return SetAside(sql, id, kept ? absl::InfiniteFuture() : call.arrival + retention);
  };
  if (kind == DueKind::kPlay || kept) {
    (co_await parts_.store.committer.Write(call, set_aside)).IgnoreError();
  } else {
    (co_await parts_.remover.EraseDamaged(call, id, std::nullopt)).IgnoreError();
  }
}

}  // namespace tictactoe::service
