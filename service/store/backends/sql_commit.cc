#include "service/store/backends/sql_commit.h"

#include <algorithm>
#include <numeric>

#include "service/store/backends/sql_feeds.h"
#include "service/store/encoding.h"

namespace tictactoe::service {
namespace {

// How a statement on a game's row meets another transaction's lock on it.
enum class RowMode : uint8_t { kWait, kSkip, kSkipUnlessEntered };

class RowText {
 public:
  RowText(const std::string& action, const std::string& condition, int parameters)
      : texts_{action + " WHERE " + condition, Skipping(action, condition),
               Skipping(action, condition + " AND " + WasEntered(parameters + 1))} {}

  std::string_view With(RowMode mode) const { return texts_[static_cast<size_t>(mode)]; }

 private:
  static std::string Skipping(const std::string& action, const std::string& condition) {
    return action + " WHERE id = (SELECT id FROM games WHERE " + condition +
           " FOR UPDATE SKIP LOCKED)";
  }

  const std::array<std::string, 3> texts_;
};

// Each sets more columns than the one before, at the cost of their indexes and triggers.
const std::string kUnchanged = "id = $1 AND version = $2 - 1 AND (length($4) = 0 OR data = $4)";
const RowText kUpdate("UPDATE games SET version = $2, data = $3", kUnchanged, 4);
const RowText kUpdateDue(
    "UPDATE games SET version = $2, data = $3, chore = $5, due_at = $6, deadline = $7", kUnchanged,
    7);
const RowText kUpdateState(
    "UPDATE games SET version = $2, data = $3, chore = $5, due_at = $6, deadline = $7, "
    "state = $8, bot = $9",
    kUnchanged, 9);
const RowText kErase("DELETE FROM games", "id = $1 AND version = $2", 2);
constexpr std::string_view kInsert =
    "INSERT INTO games (id, version, data, chore, due_at, deadline, state, bot, owner, request_id) "
    "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) ON CONFLICT DO NOTHING";
// Follows a rematch's insertion, since only a later statement sees a removal that it waited for.
constexpr std::string_view kUndoIfRemoved =
    "DELETE FROM games WHERE id = $1 AND EXISTS (SELECT 1 FROM tombstones WHERE id = $1)";

// A game's row is held only briefly. A feed's is held by each of its owner's commits in turn.
constexpr std::string_view kWaitForRows = "SELECT set_config('lock_timeout', '50ms', true)";
constexpr std::string_view kWaitForFeeds = "SELECT set_config('lock_timeout', '250ms', true)";

// A commit is sent whole, without waiting to learn which changes conflict. So each statement that
// keeps another table looks at the game's row to see whether it applies.
constexpr std::string_view kEnlist =
    "INSERT INTO listings (name, created, id) SELECT $1, $2, id FROM games "
    "WHERE id = $3 AND state BETWEEN $4 AND $5 ON CONFLICT DO NOTHING";
// Two replicas can insert one rematch, each with its own time of creation.
constexpr std::string_view kEnlistRematch =
    "INSERT INTO listings (name, created, id) SELECT $1, $2, id FROM games "
    "WHERE id = $3 AND data = $4 ON CONFLICT DO NOTHING";
constexpr std::string_view kDelist =
    "DELETE FROM listings WHERE name = $1 AND created = $2 AND id = $3 "
    "AND NOT EXISTS (SELECT 1 FROM games WHERE id = $3 AND state BETWEEN $4 AND $5)";
constexpr std::string_view kBury =
    "INSERT INTO tombstones (id, kept_until, data) SELECT $1, $2, $3 "
    "WHERE NOT EXISTS (SELECT 1 FROM games WHERE id = $1) ON CONFLICT DO NOTHING";
constexpr std::string_view kActivate =
    "INSERT INTO active_bot_games (id, until) SELECT id, $3 FROM games "
    "WHERE id = $1 AND version = $2 ON CONFLICT (id) DO UPDATE SET until = $3";
constexpr std::string_view kDeactivate =
    "DELETE FROM active_bot_games WHERE id = $1 "
    "AND NOT EXISTS (SELECT 1 FROM games WHERE id = $1 AND bot = 1)";

SqlStatement RowStatement(const Change& change, RowMode mode) {
  const Game& game = change.game();
  if (!change.after) return {kErase.With(mode), {game.id().ToBytes(), game.version()}};

  SqlStatement statement = {kUpdate.With(mode)};
  std::vector<SqlValue>& parameters = statement.parameters;
  parameters.reserve(10);
  parameters.emplace_back(game.id().ToBytes());
  parameters.emplace_back(game.version());
  parameters.emplace_back(EncodeGame(game));
  if (change.before) parameters.emplace_back(GuessedData(change));
  const bool same_state = change.before && change.before->state() == game.state();
  const auto due = DueWork(game);
  // Work that is not expiry may have been claimed, and so have a lease in place of its time.
  if (same_state && due.first == DueKind::kExpire && due == DueWork(*change.before)) {
    return statement;
  }

  statement.text = kUpdateDue.With(mode);
  parameters.emplace_back(static_cast<int>(due.first));
  parameters.push_back(TimeOrNull(due.second));
  parameters.push_back(TimeOrNull(game.deadline()));
  if (same_state) return statement;

  statement.text = kUpdateState.With(mode);
  parameters.emplace_back(static_cast<int>(game.state()));
  parameters.emplace_back(IsBotGame(game) ? 1 : 0);
  if (change.before) return statement;

  statement.text = kInsert;
  const std::string& request_id = game.setup().request_id;
  parameters.emplace_back(game.setup().owner.ToBytes());
  parameters.push_back(request_id.empty() ? SqlValue() : request_id);
  return statement;
}

void AddListingStatements(const Change& change, std::vector<SqlStatement>& statements) {
  const GamePtr& before = change.before;
  const GamePtr& after = change.after;
  if (before && after && before->state() == after->state()) return;
  const Game& game = change.game();
  if (!before && game.setup().origin) {
    for (const std::string& index : IndexesOf(game)) {
      statements.push_back(
          {kEnlistRematch,
           {index, ListKey::Of(game).created, game.id().ToBytes(), EncodeGame(game)}});
    }
    return;
  }

  const Verifier& owner = game.setup().owner;
  // The entry belongs while the game's state is from `first` to `last`.
  const auto add = [&](std::string_view text, const std::string& index, GameState first,
                       GameState last) {
    statements.push_back({text,
                          {index, ListKey::Of(game).created, game.id().ToBytes(),
                           static_cast<int>(first), static_cast<int>(last)}});
  };
  if (!before || !after) {
    for (const auto& [key, value] : game.settings().labels) {
      add(after ? kEnlist : kDelist, LabelIndex(owner, key, value), GameState::kWaiting,
          GameState::kFinished);
    }
  }
  if (before) add(kDelist, StateIndex(owner, before->state()), before->state(), before->state());
  if (after) add(kEnlist, StateIndex(owner, after->state()), after->state(), after->state());
  if (game.settings().time_control.forgive_outages) {
    const bool in_progress = after && after->state() == GameState::kInProgress;
    add(in_progress ? kEnlist : kDelist, kForgivingIndex, GameState::kInProgress,
        GameState::kInProgress);
  }
}

// Rounded to the minute, so that most moves need not write it. NULL unless it is a bot game.
SqlValue ActiveUntil(const GamePtr& game) {
  if (!game || !IsBotGame(*game)) return {};
  const absl::Duration until = game->update_time() + kBotGameActivity - absl::UnixEpoch();
  return absl::ToInt64Microseconds(absl::Floor(until, absl::Minutes(1)));
}

void AddActivityStatement(const Change& change, std::vector<SqlStatement>& statements) {
  const SqlValue until = ActiveUntil(change.after);
  if (until == ActiveUntil(change.before)) return;
  if (until == SqlValue()) {
    statements.push_back({kDeactivate, {change.id().ToBytes()}});
  } else {
    statements.push_back({kActivate, {change.id().ToBytes(), change.after->version(), until}});
  }
}

SqlStatement TombstoneStatement(const Change& change) {
  const Game& game = change.game();
  const SqlValue kept_until =
      change.feed_time ? SqlValue(INT64_MAX) : TimeOrNull(game.update_time() + kTombstoneLife);
  return {kBury, {game.id().ToBytes(), kept_until, EncodeGame(game)}};
}

}  // namespace

// Every replica takes its locks in one order, so none deadlocks: feeds, games, request ids.
SqlCommit::SqlCommit(std::span<const Change> changes, Locks locks, bool has_row_locks)
    : places_(changes.size()) {
  statements_.reserve(2 * changes.size() + 3);
  FeedStatements feeds(changes, locks);
  const bool locks_feeds = has_row_locks && !feeds.counters.empty();
  if (locks_feeds) statements_.push_back({kWaitForFeeds});
  Add(std::move(feeds.counters));
  if (locks_feeds) statements_.push_back({kWaitForRows});
  Add(std::move(feeds.before_rows));
  AddRowStatements(changes, locks, feeds.places_after);
  Add(std::move(feeds.after_rows));
  for (const Change& change : changes) {
    AddListingStatements(change, statements_);
    AddActivityStatement(change, statements_);
    if (change.leaves_tombstone) statements_.push_back(TombstoneStatement(change));
  }
}

void SqlCommit::AddRowStatements(std::span<const Change> changes, Locks locks,
                                 std::span<const int64_t> places_after) {
  std::vector<size_t> order(changes.size());
  std::iota(order.begin(), order.end(), 0);
  const auto inserts =
      std::ranges::stable_partition(order, [&](size_t i) { return changes[i].before != nullptr; });
  std::ranges::stable_sort(inserts, {}, [&](size_t i) {
    return std::tie(changes[i].game().setup().owner.bytes, changes[i].game().setup().request_id);
  });

  for (const size_t i : order) {
    const Change& change = changes[i];
    places_[i].row = statements_.size();
    if (locks == Locks::kSkip && change.before && change.feed_time) {
      SqlStatement& row =
          statements_.emplace_back(RowStatement(change, RowMode::kSkipUnlessEntered));
      row.parameters.emplace_back(FeedOf(change.game().setup().owner).ToBytes());
      row.parameters.emplace_back(places_after[i]);
    } else {
      statements_.push_back(
          RowStatement(change, locks == Locks::kWait ? RowMode::kWait : RowMode::kSkip));
    }
    if (change.before || !change.after->setup().origin) continue;
    places_[i].undo = statements_.size();
    statements_.push_back({kUndoIfRemoved, {change.id().ToBytes()}});
  }
}

void SqlCommit::Add(std::vector<SqlStatement>&& more) {
  std::ranges::move(more, std::back_inserter(statements_));
}

std::vector<bool> SqlCommit::Made(std::span<const SqlResult> results) const {
  std::vector<bool> made;
  made.reserve(places_.size());
  for (const auto& [row, undo] : places_) {
    made.push_back(results[row].changed == 1 && (!undo || results[*undo].changed == 0));
  }
  return made;
}

}  // namespace tictactoe::service
