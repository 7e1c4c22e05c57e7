#include "service/watch/cursor.h"

#include "absl/strings/str_format.h"

namespace tictactoe::service {

Cursor::Cursor(Hub& hub, const GameId& id, int from_version,
               std::chrono::nanoseconds heartbeat_interval)
    : Watcher(id),
      hub_(hub),
      heartbeat_interval_(heartbeat_interval),
      next_version_(from_version) {}

void Cursor::Start(const absl::StatusOr<GamePtr>& loaded) {
  const std::scoped_lock lock(mutex_);
  if (loaded.ok()) Keep(hub_.Publish(*loaded));
  absl::Status refusal = loaded.status();
  if (refusal.ok() && next_version_ > newest_->version() + 1) {
    refusal =
        Refuse(Reason::kVersionAhead,
               absl::StrFormat("The game is at version %d, so from_version can be at most %d.",
                               newest_->version(), newest_->version() + 1));
  }
  if (!refusal.ok()) {
    end_ = refusal;
    newest_ = nullptr;
  } else if (next_version_ == 0) {
    next_version_ = newest_->version();
  }
  phase_ = Phase::kIdle;
  quiet_since_ = std::chrono::steady_clock::now();
  hub_.SetAlarm(*this, quiet_since_ + heartbeat_interval_);
  Advance();
}

void Cursor::OnSent(bool delivered) {
  const std::scoped_lock lock(mutex_);
  if (!delivered) {
    end_ = absl::CancelledError();
    newest_ = nullptr;
  }
  phase_ = Phase::kIdle;
  Advance();
}

void Cursor::OnGame(const GamePtr& game) {
  const std::scoped_lock lock(mutex_);
  Keep(game);
  Advance();
}

void Cursor::OnEnd(const absl::Status& why) {
  const std::scoped_lock lock(mutex_);
  end_.Update(why);
  Advance();
}

void Cursor::OnAlarm() {
  const std::scoped_lock lock(mutex_);
  const SteadyTime now = std::chrono::steady_clock::now();
  if (now - quiet_since_ >= heartbeat_interval_) {
    quiet_since_ = now;
    Advance(/*heartbeat_due=*/true);
  }
  hub_.SetAlarm(*this, quiet_since_ + heartbeat_interval_);
}

void Cursor::Keep(const GamePtr& game) {
  if (!newest_ || newest_->version() < game->version()) newest_ = game;
}

void Cursor::Advance(bool heartbeat_due) {
  if (phase_ != Phase::kIdle) return;
  const bool finished = newest_ && newest_->state() == GameState::kFinished;
  if (newest_ && next_version_ <= newest_->version()) {
    phase_ = Phase::kSending;
    quiet_since_ = std::chrono::steady_clock::now();
    Send(*newest_, next_version_++);
  } else if (finished || !end_.ok()) {
    phase_ = Phase::kClosed;
    hub_.Remove(*this);
    Close(finished ? absl::OkStatus() : end_);
  } else if (heartbeat_due) {
    phase_ = Phase::kSending;
    SendHeartbeat(next_version_ - 1);
  }
}

}  // namespace tictactoe::service
