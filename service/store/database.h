// What a backend must do. Queueing, batching and listing are written once, above this.
#pragma once

#include <compare>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "service/game/game.h"

namespace tictactoe::service {

// One write, as the two versions on either side of it. All that a backend keeps beside the game
// follows from the pair. It conflicts unless the stored version is still that of `before`; a new
// game conflicts with one that has the same id, or the same owner and request id; a rematch also
// conflicts with its own tombstone.
struct Change {
  GamePtr before;  // Null for a new game.
  GamePtr after;   // Null for a removal.
  // Whether a removal leaves the last version for LoadRemoved, as it must while anyone could still
  // be catching up with the game.
  bool leaves_tombstone = false;
  // Set if the change goes into its owner's feed, in the same transaction. The tombstone of such a
  // game is kept until its removal has been trimmed from the feed.
  std::optional<absl::Time> feed_time = {};
  // Whether `before` is what this server last wrote, and was not read back. It must then be all
  // that is stored, since after a restore the same version can be another.
  bool guessed = false;

  // The newer of the two.
  const Game& game() const { return after ? *after : *before; }
  const GameId& id() const { return game().id(); }
};

// How long after its last event a removed game is kept for those who are behind.
inline constexpr absl::Duration kTombstoneLife = absl::Hours(2);
// How long after its last event a game with a bot counts against the limit on them.
inline constexpr absl::Duration kBotGameActivity = absl::Hours(1);

// The two queues of due work, apart so that a backlog of expiry cannot delay a clock.
enum class DueKind : uint8_t { kPlay, kExpire };  // Stored: only append.

// A game's expiry, rounded up by at most a thousandth of its retention and at most a minute. Most
// moves then leave it as it was, and so write no index.
absl::Time RoundedExpiry(const Game& game);

// When a game next needs the scheduler: now on a bot's turn, else at its deadline, else at
// expiry. InfiniteFuture if never.
inline std::pair<DueKind, absl::Time> DueWork(const Game& game) {
  if (game.bot_to_move() != 0) return {DueKind::kPlay, game.update_time()};
  if (game.deadline() != absl::InfiniteFuture()) return {DueKind::kPlay, game.deadline()};
  return {DueKind::kExpire, RoundedExpiry(game)};
}

struct Claimed {
  std::vector<GamePtr> games;
  std::vector<GameId> damaged;
  absl::Time next_due = absl::InfiniteFuture();  // Of all the games in that queue, these included.
};

// Names an owner's feed. It has the form of a game's id, so that one hint can name either.
using FeedId = GameId;
FeedId FeedOf(const Verifier& owner);

// Names one entry of a feed. A restore can give its place to another, but not with the same time.
struct FeedMark {
  int64_t place = 0;  // Rises in the order of commits, and may skip. 0 is before the first entry.
  int64_t time = 0;   // In Unix microseconds.

  friend bool operator==(const FeedMark&, const FeedMark&) = default;
};

// It holds no game, since a game's row, or else its tombstone, has every version.
struct FeedEntry {
  FeedMark mark;
  GameId game;
  int version = 0;  // 0 for the game's removal.
};

struct FeedEnds {
  FeedMark trimmed;  // The last entry that is no longer kept.
  FeedMark newest;
};

absl::Status CursorExpired();

// A game's place in a listing, where greater comes first.
struct ListKey {
  int64_t created;  // In Unix microseconds.
  GameId id;

  static ListKey Of(const Game& game) {
    return {absl::ToUnixMicros(game.create_time()), game.id()};
  }
  friend auto operator<=>(const ListKey&, const ListKey&) = default;
};

// An index is a sorted set of games with a name. Each game is in one for its owner and state, and
// in one for its owner and each of its labels.
std::string StateIndex(const Verifier& owner, GameState state);
std::string LabelIndex(const Verifier& owner, const std::string& key, const std::string& value);
// One more, of all owners' games that are in progress and were made to forgive outages.
inline const std::string kForgivingIndex = "forgiving";
std::vector<std::string> IndexesOf(const Game& game);
// The names of all an owner's indexes begin with this.
std::string IndexPrefix(const Verifier& owner);

struct Totals {
  int64_t games = 0;
  int64_t bot_games = 0;  // Unfinished ones.
};

inline bool IsBotGame(const Game& game) {
  return game.settings().has_bot() && game.state() != GameState::kFinished;
}

// One connection, for one thread at a time. Every call blocks, and sees each commit that ended
// before it began. An error's message is for the operator.
class Database {
 public:
  virtual ~Database() = default;

  // For each id, the game, GAME_NOT_FOUND, GAME_DAMAGED, or that a newer server stored it.
  virtual absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(
      std::span<const GameId> ids) = 0;
  // The last version of a game that has left a tombstone, or GAME_NOT_FOUND.
  virtual absl::StatusOr<GamePtr> LoadRemoved(const GameId& id) = 0;
  // For each id, the version, or 0 if there is no such game or its row cannot be read.
  virtual absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) = 0;
  // Null if there is no such game.
  virtual absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                              const std::string& request_id) = 0;

  // `changes` are in ascending order of id, one a game. Returns once they are durable: true for
  // each that was made and false for each conflict. A row that is locked or damaged counts as a
  // conflict, and holds up no other. After an error, any of them may have been made.
  virtual absl::StatusOr<std::vector<bool>> Commit(std::span<const Change> changes) = 0;

  // Removes a game without reading it, and gives whether it did. With an `owner`, it must be
  // theirs.
  virtual absl::StatusOr<bool> EraseDamaged(const GameId& id,
                                            const std::optional<Verifier>& owner) = 0;
  // Takes a damaged game out of play, and has it expire at `expire_time`.
  virtual absl::StatusOr<bool> SetAside(const GameId& id, absl::Time expire_time) = 0;

  // The `limit` greatest keys up to `from` in the union of `indexes`, descending, as of one moment.
  virtual absl::StatusOr<std::vector<ListKey>> Scan(std::span<const std::string> indexes,
                                                    const ListKey& from, int limit) = 0;

  // Up to `limit` games that are due at `now`. Each is next due when the lease ends or at its
  // deadline, whichever is sooner, unless a commit comes first. A deadline that is a whole
  // lease past no longer counts, so that games which cannot be ended do not block the queue.
  virtual absl::StatusOr<Claimed> Claim(DueKind kind, absl::Time now, absl::Time lease_end,
                                        int limit) = 0;

  // Takes the same time however many games there are.
  virtual absl::StatusOr<Totals> Count() = 0;

  // Unfinished games with a bot whose last event is within kBotGameActivity of `now`, to the
  // minute.
  virtual absl::StatusOr<int64_t> CountActiveBotGames(absl::Time now) = 0;

  // Commits a heartbeat, notes the outage before it if there was one, and removes whatever else has
  // outlived its use. Gives the outages that ended after `since`.
  virtual absl::StatusOr<std::vector<Outage>> Beat(absl::Time now, absl::Time since) = 0;
  // The time of the last heartbeat of any replica.
  virtual absl::StatusOr<absl::Time> LastBeat() = 0;

  // Up to `limit` entries that follow `after`, in order. CURSOR_EXPIRED unless `after` is an entry
  // that is kept, or the last one trimmed.
  virtual absl::StatusOr<std::vector<FeedEntry>> ReadFeed(const FeedId& feed, const FeedMark& after,
                                                          int limit) = 0;
  virtual absl::StatusOr<FeedEnds> FindFeedEnds(const FeedId& feed) = 0;
  // Removes about `limit` entries older than `before`, and with each, all before it in its feed.
  // Gives whether there may be more.
  virtual absl::StatusOr<bool> TrimFeeds(absl::Time before, int limit) = 0;

  // The `limit` least ids above `after`, ascending.
  virtual absl::StatusOr<std::vector<GameId>> Ids(const GameId& after, int limit) = 0;
};

class SqlConnection;

// Connections to one database.
struct Backend {
  std::vector<std::shared_ptr<Database>> writers;  // As many as can usefully commit at once.
  std::shared_ptr<Database> reader;                // For short lookups.
  std::shared_ptr<Database> lister;                // For lists, which can be slow.
  bool shared = false;                             // Whether other servers may write to it too.
  std::shared_ptr<SqlConnection> tables = {};  // The lister's, for `copy`. Null if there is no SQL.
};

// What a backend is opened for.
enum class Purpose : uint8_t {
  kServe,
  kSalvage,  // As kServe, but a file that is partly corrupt is not refused.
  kInspect,  // To read games, perhaps beside a server. Nothing is changed.
};

}  // namespace tictactoe::service
