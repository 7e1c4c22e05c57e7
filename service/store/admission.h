// The store's limits: how many calls may wait for it, and how many games it may hold.
#pragma once

#include <atomic>

#include "service/base/call.h"
#include "service/store/database.h"

namespace tictactoe::service {

struct StoreLimits {
  int64_t max_games = 100'000'000;
  int64_t max_bot_games = 10'000;
  int64_t max_queued = 10'000;
};

// Counts the calls that wait for one kind of work.
class WaitingRoom {
 public:
  // Counts one call for as long as it exists.
  class Place {
   public:
    explicit Place(WaitingRoom& room) : room_(room) { ++room_.size_; }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() { --room_.size_; }

   private:
    WaitingRoom& room_;
  };

  explicit WaitingRoom(int64_t capacity) : capacity_(capacity) {}

  // LIMIT_REACHED if the room is full. The server's own work is never turned away.
  absl::Status CheckSpace(const Call& call) const {
    if (size_ < capacity_ || call.caller == Call::kServer) return absl::OkStatus();
    return LimitReached("max_queued_writes", capacity_);
  }

  int64_t size() const { return size_; }

 private:
  const int64_t capacity_;
  std::atomic<int64_t> size_ = 0;
};

struct Admission {
  explicit Admission(const StoreLimits& limits)
      : limits(limits), moves(limits.max_queued), lists(limits.max_queued) {}

  // Adds a new game to `totals`, or refuses it with LIMIT_REACHED.
  absl::Status AdmitGame(const Game& game, Totals& totals) const {
    if (totals.games >= limits.max_games) return LimitReached("max_games", limits.max_games);
    if (IsBotGame(game)) {
      if (totals.bot_games >= limits.max_bot_games) {
        return LimitReached("max_bot_games", limits.max_bot_games);
      }
      ++totals.bot_games;
    }
    ++totals.games;
    return absl::OkStatus();
  }

  const StoreLimits limits;
  WaitingRoom moves;  // Loads and commits.
  WaitingRoom lists;  // Counted apart from moves, so that a flood of lists cannot refuse a move.
};

}  // namespace tictactoe::service
