#include "service/store/backends/memory.h"

#include <algorithm>

#include "absl/container/btree_set.h"
#include "absl/container/flat_hash_map.h"
#include "service/base/mutex.h"
#include "service/store/backends/memory_feeds.h"

namespace tictactoe::service {
namespace {

class MemoryDatabase final : public Database {
 public:
  absl::StatusOr<std::vector<absl::StatusOr<GamePtr>>> Load(std::span<const GameId> ids) override {
    const MutexLock lock(mutex_);
    std::vector<absl::StatusOr<GamePtr>> games;
    for (const GameId& id : ids) {
      const Row* row = Find(id);
      games.push_back(row ? absl::StatusOr<GamePtr>(row->game) : GameNotFound());
    }
    return games;
  }

  absl::StatusOr<GamePtr> LoadRemoved(const GameId& id) override {
    const MutexLock lock(mutex_);
    const auto found = tombstones_.find(id);
    if (found == tombstones_.end()) return GameNotFound();
    return found->second;
  }

  absl::StatusOr<std::vector<int>> Versions(std::span<const GameId> ids) override {
    const MutexLock lock(mutex_);
    std::vector<int> versions;
    for (const GameId& id : ids) {
      const Row* row = Find(id);
      versions.push_back(row ? row->game->version() : 0);
    }
    return versions;
  }

  absl::StatusOr<GamePtr> FindRequest(const Verifier& owner,
                                      const std::string& request_id) override {
    const MutexLock lock(mutex_);
    const auto found = requests_.find(owner.ToBytes() + request_id);
    return found == requests_.end() ? nullptr : games_.at(found->second).game;
  }

  absl::StatusOr<std::vector<bool>> Commit(std::span<const Change> changes) override {
    const MutexLock lock(mutex_);
    std::vector<bool> made;
    for (const Change& change : changes) {
      made.push_back(Apply(change));
      if (made.back() && change.feed_time) feeds_.Append(change, *change.feed_time);
    }
    return made;
  }

  // Nothing here can be damaged.
  absl::StatusOr<bool> EraseDamaged(const GameId& /*id*/,
                                    const std::optional<Verifier>& /*owner*/) override {
    return false;
  }
  absl::StatusOr<bool> SetAside(const GameId& /*id*/, absl::Time /*expire_time*/) override {
    return false;
  }

  absl::StatusOr<std::vector<ListKey>> Scan(std::span<const std::string> indexes,
                                            const ListKey& from, int limit) override {
    const MutexLock lock(mutex_);
    std::vector<ListKey> keys;
    for (const std::string& name : indexes) {
      const auto index = indexes_.find(name);
      if (index == indexes_.end()) continue;
      auto key = index->second.lower_bound(from);
      for (int n = 0; n < limit && key != index->second.end(); ++n) keys.push_back(*key++);
    }
    std::ranges::sort(keys, std::greater<>());
    keys.resize(std::min<size_t>(keys.size(), limit));
    return keys;
  }

  absl::StatusOr<Claimed> Claim(DueKind kind, absl::Time now, absl::Time lease_end,
                                int limit) override {
    const MutexLock lock(mutex_);
    const auto& due = due_[static_cast<size_t>(kind)];
    Claimed claimed;
    for (const auto& [time, id] : due) {
      if (time > now || std::ssize(claimed.games) == limit) break;
      claimed.games.emplace_back(games_.at(id).game);
    }
    for (const GamePtr& game : claimed.games) {
      const absl::Time deadline = game->deadline();
      const bool stuck = deadline <= now - (lease_end - now);
      Schedule(games_.at(game->id()), stuck ? lease_end : std::min(lease_end, deadline));
    }
    if (!due.empty()) claimed.next_due = due.begin()->first;
    return claimed;
  }

  absl::StatusOr<Totals> Count() override {
    const MutexLock lock(mutex_);
    return Totals{std::ssize(games_), std::ssize(bot_games_)};
  }

  absl::StatusOr<int64_t> CountActiveBotGames(absl::Time now) override {
    const MutexLock lock(mutex_);
    return std::ranges::count_if(bot_games_, [&](const GameId& id) ABSL_NO_THREAD_SAFETY_ANALYSIS {
      return Find(id)->game->update_time() + kBotGameActivity > now;
    });
  }

  absl::StatusOr<std::vector<Outage>> Beat(absl::Time now, absl::Time since) override {
    const MutexLock lock(mutex_);
    if (last_beat_ && now - *last_beat_ >= Outage::kShortest)
      outages_.push_back({*last_beat_, now});
    if (!last_beat_ || now > *last_beat_ || *last_beat_ > now + Outage::kGreatestSkew)
      last_beat_ = now;
    std::erase_if(outages_, [&](const Outage& outage) {
      return outage.ended < now - Outage::kRemembered || outage.ended > now + Outage::kGreatestSkew;
    });
    while (!tombstone_ages_.empty() && tombstone_ages_.begin()->first < now) {
      tombstones_.erase(tombstone_ages_.begin()->second);
      tombstone_ages_.erase(tombstone_ages_.begin());
    }
    std::vector<Outage> recent = outages_;
    std::erase_if(recent, [&](const Outage& outage) { return outage.ended <= since; });
    return recent;
  }

  absl::StatusOr<absl::Time> LastBeat() override {
    const MutexLock lock(mutex_);
    return last_beat_.value_or(absl::UnixEpoch());
  }

  absl::StatusOr<std::vector<FeedEntry>> ReadFeed(const FeedId& feed, const FeedMark& after,
                                                  int limit) override {
    const MutexLock lock(mutex_);
    return feeds_.Read(feed, after, limit);
  }

  absl::StatusOr<FeedEnds> FindFeedEnds(const FeedId& feed) override {
    const MutexLock lock(mutex_);
    return feeds_.Ends(feed);
  }

  absl::StatusOr<bool> TrimFeeds(absl::Time before, int limit) override {
    const MutexLock lock(mutex_);
    const std::vector<FeedEntry> trimmed = feeds_.Trim(before, limit);
    for (const FeedEntry& entry : trimmed) {
      if (entry.version == 0) tombstone_ages_.emplace(before + kTombstoneLife, entry.game);
    }
    return std::ssize(trimmed) == limit;
  }

  absl::StatusOr<std::vector<GameId>> Ids(const GameId& after, int limit) override {
    const MutexLock lock(mutex_);
    std::vector<GameId> ids;
    for (const auto& [id, row] : games_) {
      if (id > after) ids.push_back(id);
    }
    std::ranges::sort(ids);
    ids.resize(std::min<size_t>(ids.size(), limit));
    return ids;
  }

 private:
  struct Row {
    GamePtr game;
    absl::Time due_at = absl::InfiniteFuture();
  };

  static std::string RequestKey(const Game& game) {
    return game.setup().owner.ToBytes() + game.setup().request_id;
  }

  Row* Find(const GameId& id) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    const auto found = games_.find(id);
    return found == games_.end() ? nullptr : &found->second;
  }

  bool Apply(const Change& change) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (!change.before) return Insert(change.after);
    Row* row = Find(change.id());
    if (row == nullptr || row->game->version() != change.before->version()) return false;
    if (change.guessed && row->game->events() != change.before->events()) return false;
    if (change.after && change.after->state() == change.before->state() &&
        DueWork(*change.after) == std::pair(DueWork(*row->game).first, row->due_at)) {
      row->game = change.after;
      return true;
    }
    Schedule(*row, absl::InfiniteFuture());
    if (!change.after) {
      Unindex(*change.before);
      requests_.erase(RequestKey(*change.before));
      games_.erase(change.id());
      if (change.leaves_tombstone) tombstones_[change.id()] = change.before;
      if (change.leaves_tombstone && !change.feed_time) {
        tombstone_ages_.emplace(change.before->update_time() + kTombstoneLife, change.id());
      }
      return true;
    }
    if (change.before->state() != change.after->state()) {
      Unindex(*change.before);
      Index(*change.after);
    }
    row->game = change.after;
    Schedule(*row, DueWork(*change.after).second);
    return true;
  }

  bool Insert(const GamePtr& game) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (games_.contains(game->id())) return false;
    if (game->setup().origin && tombstones_.contains(game->id())) return false;
    const bool has_request_id = !game->setup().request_id.empty();
    if (has_request_id && !requests_.emplace(RequestKey(*game), game->id()).second) return false;
    Row& row = games_[game->id()];
    row.game = game;
    Schedule(row, DueWork(*game).second);
    Index(*game);
    return true;
  }

  void Index(const Game& game) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const std::string& name : IndexesOf(game)) indexes_[name].insert(ListKey::Of(game));
    if (IsBotGame(game)) bot_games_.insert(game.id());
  }

  void Unindex(const Game& game) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    for (const std::string& name : IndexesOf(game)) {
      auto& index = indexes_[name];
      index.erase(ListKey::Of(game));
      if (index.empty()) indexes_.erase(name);
    }
    if (IsBotGame(game)) bot_games_.erase(game.id());
  }

  void Schedule(Row& row, absl::Time due_at) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    auto& due = due_[static_cast<size_t>(DueWork(*row.game).first)];
    if (row.due_at != absl::InfiniteFuture()) due.erase({row.due_at, row.game->id()});
    row.due_at = due_at;
    if (row.due_at != absl::InfiniteFuture()) due.emplace(row.due_at, row.game->id());
  }

  Mutex mutex_;
  absl::flat_hash_map<GameId, Row> games_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, GameId> requests_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<std::string, absl::btree_set<ListKey, std::greater<>>> indexes_
      ABSL_GUARDED_BY(mutex_);
  std::array<absl::btree_set<std::pair<absl::Time, GameId>>, 2> due_ ABSL_GUARDED_BY(mutex_);
  absl::btree_set<GameId> bot_games_ ABSL_GUARDED_BY(mutex_);
  absl::flat_hash_map<GameId, GamePtr> tombstones_ ABSL_GUARDED_BY(mutex_);
  absl::btree_set<std::pair<absl::Time, GameId>> tombstone_ages_ ABSL_GUARDED_BY(mutex_);
  std::optional<absl::Time> last_beat_ ABSL_GUARDED_BY(mutex_);
  std::vector<Outage> outages_ ABSL_GUARDED_BY(mutex_);
  MemoryFeeds feeds_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace

Backend OpenMemory() {
  const auto database = std::make_shared<MemoryDatabase>();
  return {.writers = {database}, .reader = database, .lister = database};
}

}  // namespace tictactoe::service
