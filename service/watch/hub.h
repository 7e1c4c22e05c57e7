// Wakes those who follow a game when it has a new version, or a feed when it has grown.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <vector>

#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"
#include "service/game/game.h"

namespace tictactoe::service {

// It keeps only the newest version of each watched game, which holds all the earlier ones, so a
// slow watcher queues nothing. Watchers wake on the hub's loops, so a move's answer never waits for
// them. Any thread may call any method, and none blocks.
class Hub {
 public:
  class Cursor;
  class FeedReader;

  explicit Hub(Loops& loops) : loops_{&loops.Add(), &loops.Add()} {}

  // `game` must be durable. An older version than the newest known is ignored, unless the store has
  // been restored. Cursors that have given out a version which is gone then end with VERSION_AHEAD.
  // A restore shows when `game` has another history, or is older than `known_before`, which is what
  // Newest gave before `game` was loaded.
  void Publish(const GamePtr& game, const GamePtr& known_before = nullptr);
  // Ends the game's present cursors, once each has given out the versions that are known.
  void End(const GameId& id, const absl::Status& why);
  // Also ends the readers of feeds.
  void EndAll(const absl::Status& why);
  // Says that the feed may have grown.
  void WakeFeed(const GameId& feed);
  // Ends all with SHUTTING_DOWN, and takes no more.
  void Close();

  bool IsWatched(const GameId& id) const;
  // Null if nobody watches the game.
  GamePtr Newest(const GameId& id) const;
  // Each watched game, with the newest version published, or 0.
  std::vector<std::pair<GameId, int>> Watched() const;
  std::vector<GameId> WatchedFeeds() const;

 private:
  struct Topic {
    int version() const { return newest ? newest->version() : 0; }

    std::list<Cursor*> cursors;
    GamePtr newest;  // Null until the game has been loaded, or made.
    bool wake_posted = false;
  };
  using Topics = std::map<GameId, Topic>;
  using FeedReaders = std::multimap<GameId, FeedReader*>;

  void Advance(Topic& topic, const GamePtr& game, const GamePtr& known_before)
      ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void EndCursorsAhead(Topic& topic, const Game& restored) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void EndCursors(Topic& topic, const absl::Status& why) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Wake(const GameId& id);
  static void RingCursors(const Topic& topic);
  Loop& NextLoop() { return *loops_[loops_given_++ % loops_.size()]; }

  // Watchers are shared between two threads. While one writes to a connection, the other's messages
  // for it queue up, and gRPC sends them in one system call.
  const std::array<Loop*, 2> loops_;
  std::atomic<size_t> loops_given_ = 0;
  mutable Mutex mutex_;
  Topics topics_ ABSL_GUARDED_BY(mutex_);
  FeedReaders feed_readers_ ABSL_GUARDED_BY(mutex_);
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

// One watcher's place in a game, for one coroutine. Catching up, resuming and following live are
// the same step: take the next version if the game has it.
//
// Open it, then load the game, then Start it. Whatever the load misses is published afterwards.
class Hub::Cursor {
 public:
  struct Version {
    GamePtr newest;           // The game at this version or a later one. Null if none came in time.
    int number;               // If none came, the last one given out.
    bool is_private = false;  // Whether `newest` is this cursor's own copy, and unlike the others'.
  };

  explicit Cursor(Hub& hub) : hub_(hub), alarm_(hub.NextLoop()) {}
  Cursor(const Cursor&) = delete;
  Cursor& operator=(const Cursor&) = delete;
  ~Cursor();

  // Refuses with SHUTTING_DOWN.
  absl::Status Open(const GameId& id);
  // `from_version` 0 is the newest. Refuses with VERSION_AHEAD if it would skip a version.
  absl::Status Start(const GamePtr& loaded, int from_version);
  // In place of Start, for a game that the load did not find. Refuses with GAME_NOT_FOUND if it had
  // been made before, and so has been removed.
  absl::Status StartBeforeCreation();
  // In place of Start, for a removed game. It gives out only `last`, whatever older cursors still
  // hold.
  void StartAfterRemoval(const GamePtr& last, int from_version);

  // Awaiting this gives the next version. It may give none, and does at `until`. It fails if the
  // caller has gone, or the hub has ended this cursor. It is no Task, to spare each watcher a
  // frame.
  class Next : public Alarm::Awaiter {
   public:
    Next(Cursor& cursor, const Call& call, SteadyTime until)
        : Awaiter(cursor.alarm_, until, call.stop), cursor_(cursor), call_(call) {}

    bool await_ready() const { return cursor_.HasSomething(); }
    absl::StatusOr<Version> await_resume() const { return cursor_.Take(call_); }

   private:
    Cursor& cursor_;
    const Call& call_;
  };

  // Whether the game is over, and its last version has been given out.
  bool AtEnd() const;
  // Whether Next would end at once.
  bool HasSomething() const;
  // The newest version known. Null if the game has yet to be made.
  GamePtr game() const;
  // Ringing it ends Next early, with no version.
  Alarm& alarm() { return alarm_; }

 private:
  friend class Hub;

  const GamePtr& newest() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(hub_.mutex_);
  absl::StatusOr<Version> Take(const Call& call);

  Hub& hub_;
  Alarm alarm_;
  bool open_ = false;
  int next_version_ ABSL_GUARDED_BY(hub_.mutex_) = 0;
  GamePtr known_at_open_;
  GamePtr removed_;
  Topics::iterator topic_ ABSL_GUARDED_BY(hub_.mutex_);
  std::list<Cursor*>::iterator place_ ABSL_GUARDED_BY(hub_.mutex_);
  absl::Status end_ ABSL_GUARDED_BY(hub_.mutex_);
};

// Lets one coroutine sleep until a feed may have grown.
class Hub::FeedReader {
 public:
  explicit FeedReader(Hub& hub) : hub_(hub), alarm_(hub.NextLoop()) {}
  FeedReader(const FeedReader&) = delete;
  FeedReader& operator=(const FeedReader&) = delete;
  ~FeedReader();

  // Refuses with SHUTTING_DOWN.
  absl::Status Open(const GameId& feed);
  // Gives whether the feed has been woken since the last wait, and then ends at once. It always
  // ends on a loop of the hub's. Fails if the caller has gone, or the hub has ended this reader.
  Task<absl::StatusOr<bool>> Wait(const Call& call, SteadyTime until);

 private:
  friend class Hub;

  Hub& hub_;
  Alarm alarm_;
  std::optional<FeedReaders::iterator> place_;
  bool woken_ ABSL_GUARDED_BY(hub_.mutex_) = false;
  absl::Status end_ ABSL_GUARDED_BY(hub_.mutex_);
};

}  // namespace tictactoe::service
