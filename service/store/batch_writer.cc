#include "service/store/batch_writer.h"

#include <algorithm>
#include <numeric>

#include "service/store/feeds.h"
#include "service/store/listings.h"

namespace tictactoe::service {
namespace {

// Skipping locks costs every change a second lookup, so it is done only for this long after one has
// been met.
constexpr std::chrono::seconds kLockMemory(5);

// A game's row is held only briefly. A feed's is held by each of its owner's commits in turn.
constexpr const char* kWaitForRows = "SELECT set_config('lock_timeout', '50ms', true)";
constexpr const char* kWaitForFeeds = "SELECT set_config('lock_timeout', '250ms', true)";

// Every replica takes its locks in one order, so that none deadlocks: feeds, games, request ids.
std::vector<size_t> LockOrder(BatchWriter::Changes changes) {
  std::vector<size_t> order(changes.size());
  std::iota(order.begin(), order.end(), 0);
  const auto insertions =
      std::ranges::stable_partition(order, [&](size_t i) { return changes[i]->before != nullptr; });
  std::ranges::stable_sort(insertions, {}, [&](size_t i) {
    const Setup& setup = changes[i]->game().setup();
    return std::tie(setup.owner.bytes, setup.request_id);
  });
  return order;
}

// Gives the place of the statement that changes a row if the change is made.
size_t AddChange(const Change& change, Locks locks, FeedWrites& feeds, SqlStatements& statements) {
  if (!change.riders.conditions.empty())
    statements.push_back({.kind = SqlStatement::kStartOfConditions});
  for (const SqlStatement& condition : change.riders.conditions) {
    statements.emplace_back(condition).kind = SqlStatement::kCondition;
  }
  statements.push_back(GameStatement(change, locks));
  if (!change.before && change.after->setup().origin) {
    // A rematch is made only once. Only a later statement sees a removal that the insertion waited
    // for.
    statements.back().kind = SqlStatement::kCondition;
    statements.push_back(
        {"DELETE FROM games WHERE id = $1 AND condition_held() "
         "AND EXISTS (SELECT 1 FROM tombstones WHERE id = $1)",
         {change.id().ToBytes()}});
    statements.push_back(GameStillExists(change.id()));
  }
  const size_t decisive = statements.size() - 1;
  feeds.AddEntry(change, statements);
  AddListingWrites(change, statements);
  std::ranges::copy(change.riders.writes, std::back_inserter(statements));
  // A plain move has nothing after it, and so is spared the cost of a condition.
  if (statements.size() > decisive + 1) statements[decisive].kind = SqlStatement::kCondition;
  return decisive;
}

// One for the whole batch, whatever conflicts: a notice too many costs only a look.
void AddNotice(BatchWriter::Changes changes, SqlStatements& statements) {
  std::vector<TopicId> topics;
  for (const Change* change : changes)
    std::ranges::copy(change->topics, std::back_inserter(topics));
  if (!topics.empty()) statements.push_back(LogNotice(topics));
}

}  // namespace

absl::StatusOr<std::vector<bool>> BatchWriter::Commit(Changes changes) {
  const SteadyTime now = std::chrono::steady_clock::now();
  absl::StatusOr<std::vector<bool>> made =
      TryCommit(changes, now < skip_locks_until_ ? Locks::kSkip : Locks::kWait);
  if (absl::IsAborted(made.status())) {
    skip_locks_until_ = now + kLockMemory;
    made = TryCommit(changes, Locks::kSkip);
  }
  if (absl::IsAborted(made.status())) return CommitEachFeedApart(changes);
  if (absl::IsDataLoss(made.status())) return CommitEachThatIsNotCorrupt(changes);
  return made;
}

absl::StatusOr<std::vector<bool>> BatchWriter::TryCommit(Changes changes, Locks locks) {
  FeedWrites feeds(changes);
  SqlStatements statements = feeds.TakePlaces();
  statements.reserve(2 * changes.size() + 4);
  if (sql_.is_postgres() && !statements.empty()) {
    statements.insert(statements.begin(), {kWaitForFeeds});
    statements.push_back({kWaitForRows});
  }
  std::vector<size_t> decisive(changes.size());
  for (const size_t i : LockOrder(changes)) {
    decisive[i] = AddChange(*changes[i], locks, feeds, statements);
  }
  if (shared_) AddNotice(changes, statements);
  ASSIGN_OR_RETURN(const auto results,
                   sql_.Transact(SqlConnection::kWriteWithoutWaiting, statements));
  std::vector<bool> made;
  made.reserve(decisive.size());
  for (const size_t place : decisive) made.push_back(results[place].changed == 1);
  return made;
}

// For when a lock other than a game's own is held. If it is one feed's, only that feed's games
// wait, and if a rider needs it, only that change.
absl::StatusOr<std::vector<bool>> BatchWriter::CommitEachFeedApart(Changes changes) {
  std::map<std::optional<GameId>, std::vector<size_t>> groups;
  for (size_t i = 0; i < changes.size(); ++i) {
    std::optional<GameId> group;
    if (changes[i]->feed_time) group = FeedOf(changes[i]->game().setup().owner);
    if (!changes[i]->riders.conditions.empty()) group = changes[i]->id();
    groups[group].push_back(i);
  }
  std::vector<bool> made(changes.size(), false);
  if (groups.size() == 1) return made;
  for (int refused = 0; const auto& [key, places] : groups) {
    std::vector<const Change*> group;
    for (const size_t place : places) group.push_back(changes[place]);
    const absl::StatusOr<std::vector<bool>> some = TryCommit(group, Locks::kSkip);
    if (absl::IsAborted(some.status())) {
      if (++refused == 2) break;  // It is a whole table, so the rest would wait in vain.
      continue;
    }
    RETURN_IF_ERROR(some.status());
    for (size_t i = 0; i < places.size(); ++i) made[places[i]] = (*some)[i];
  }
  return made;
}

absl::StatusOr<std::vector<bool>> BatchWriter::CommitEachThatIsNotCorrupt(Changes changes) {
  std::vector<bool> made;
  for (const Change* change : changes) {
    const absl::StatusOr<std::vector<bool>> one = TryCommit({&change, 1}, Locks::kWait);
    if (!absl::IsDataLoss(one.status())) RETURN_IF_ERROR(one.status());
    made.push_back(one.ok() && one->front());
  }
  return made;
}

absl::Status EraseDamaged(SqlConnection& sql, const GameId& id, const Verifier& owner,
                          absl::Time now) {
  SqlStatements statements = EnterDamagedRemoval(FeedOf(owner), id, now);
  statements.push_back({"DELETE FROM games WHERE id = $1", {id.ToBytes()}});
  statements.push_back(DelistDamaged(owner, id));
  return sql.Transact(SqlConnection::kWrite, statements).status();
}

}  // namespace tictactoe::service
