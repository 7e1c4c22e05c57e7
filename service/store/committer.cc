#include "service/store/committer.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr size_t kMaxChangesInCommit = 256;

}  // namespace

Committer::Writer::Writer(Committer& committer, std::shared_ptr<Database> database)
    : connection(committer.context_, std::move(database)),
      queue(committer.context_.clock, connection.executor(), kMaxChangesInCommit,
            std::bind_front(&Committer::CommitBatch, &committer, std::ref(connection))) {}

Committer::Committer(const StoreContext& context, const Backend& backend, Admission& admission,
                     Cache& cache)
    : context_(context), admission_(admission), cache_(cache) {
  for (const std::shared_ptr<Database>& database : backend.writers) {
    writers_.emplace_back(*this, database);
  }
}

Task<absl::StatusOr<bool>> Committer::Commit(const Call& call, const Change& change) {
  // Any other change follows a load, which was let in. Refusing it now would waste that work.
  if (!change.before || change.guessed) CO_RETURN_IF_ERROR(admission_.moves.CheckSpace(call));
  const WaitingRoom::Place place(admission_.moves);
  Writer& writer = writers_[change.id().bytes[0] % writers_.size()];
  co_return co_await writer.queue.Submit(call, change);
}

absl::Status Committer::CommitBatch(Connection& connection, Queue::Batch batch) {
  RETURN_IF_ERROR(RefuseNewGamesPastLimits(connection, batch));

  // One change a game, in order of id. A second stays queued, to be judged after the first.
  absl::InlinedVector<Queue::Request*, 8> requests;
  for (Queue::Request* request : batch) {
    if (!request->result) requests.push_back(request);
  }
  if (requests.empty()) return absl::OkStatus();
  const auto id_of = [](const Queue::Request* request) { return request->input.id(); };
  if (requests.size() > 1) std::ranges::stable_sort(requests, {}, id_of);
  requests.erase(std::ranges::unique(requests, {}, id_of).begin(), requests.end());

  absl::InlinedVector<Change, 1> changes;
  changes.reserve(requests.size());
  for (const Queue::Request* request : requests) {
    changes.push_back(request->input);
    cache_.Erase(request->input.id());
  }

  // One transaction and one sync. Nobody is answered until it has returned.
  const SteadyTime start = context_.clock.SteadyNow();
  const absl::StatusOr<std::vector<bool>> made = connection.database().Commit(changes);
  context_.observer.on_commit(changes.size(), absl::FromChrono(context_.clock.SteadyNow() - start));
  last_commit_failed_ = !made.ok();
  if (!made.ok()) {
    ++failed_commits_;
    return connection.Report(made.status());
  }

  for (size_t i = 0; i < changes.size(); ++i) {
    const bool was_made = (*made)[i];
    if (was_made && changes[i].after) cache_.Insert(changes[i].after);
    requests[i]->result = was_made;
  }
  return absl::OkStatus();
}

absl::Status Committer::RefuseNewGamesPastLimits(Connection& connection, Queue::Batch batch) const {
  const auto is_new = [](const Queue::Request* request) { return !request->input.before; };
  if (std::ranges::none_of(batch, is_new)) return absl::OkStatus();
  absl::StatusOr<Totals> totals = connection.database().Count();
  if (!totals.ok()) return connection.Report(totals.status());
  // Abandoned games do not count, but it takes longer to tell them apart.
  if (totals->bot_games + std::ssize(batch) > admission_.limits.max_bot_games) {
    const auto active = connection.database().CountActiveBotGames(context_.clock.Now());
    if (!active.ok()) return connection.Report(active.status());
    totals->bot_games = std::min(totals->bot_games, *active);
  }
  for (Queue::Request* request : batch) {
    if (!is_new(request)) continue;
    const absl::Status admitted = admission_.AdmitGame(request->input.game(), *totals);
    if (!admitted.ok()) request->result = admitted;
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
