#include "service/store/committer.h"

#include <algorithm>

namespace tictactoe::service {
namespace {

constexpr size_t kMaxChangesInCommit = 256;

}  // namespace

Committer::Writer::Writer(Committer& committer, std::shared_ptr<SqlConnection> connection,
                          bool shared)
    : worker(committer.context_.loops.Add(), std::move(connection), committer.context_.reporter()),
      batches(worker.connection(), shared),
      queue(worker.loop(), kMaxChangesInCommit,
            std::bind_front(&Committer::CommitBatch, &committer, std::ref(*this))) {}

Committer::Committer(StoreContext& context, const Database& database) : context_(context) {
  for (const auto& connection : database.writers) {
    writers_.emplace_back(*this, connection, database.shared);
  }
}

Task<absl::StatusOr<bool>> Committer::Commit(const Call& call, const Change& change) {
  FairShare::Holding place;
  CO_RETURN_IF_ERROR(StoreContext::Admit(context_.quick_queue, call, place));
  Writer& writer = writers_[change.id().bytes[0] % writers_.size()];
  co_return co_await writer.queue.Submit(call, change, place.backlog());
}

absl::Time Committer::failing_since() const {
  const int64_t micros = failing_since_micros_;
  return micros == 0 ? absl::InfiniteFuture() : absl::FromUnixMicros(micros);
}

absl::Status Committer::CommitBatch(Writer& writer, Queue::Batch batch) {
  const absl::Status counted = RefuseNewGamesPastLimits(writer.worker.connection(), batch);
  if (!counted.ok()) return context_.Report(counted);

  // One change a game, in order of id. A second stays queued, to be judged after the first.
  absl::InlinedVector<Queue::Request*, 8> requests;
  for (Queue::Request* request : batch) {
    if (!request->result) requests.push_back(request);
  }
  if (requests.empty()) return absl::OkStatus();
  const auto id_of = [](const Queue::Request* request) { return request->input.id(); };
  if (requests.size() > 1) std::ranges::stable_sort(requests, {}, id_of);
  requests.erase(std::ranges::unique(requests, {}, id_of).begin(), requests.end());

  absl::InlinedVector<const Change*, 8> changes;
  for (const Queue::Request* request : requests) {
    changes.push_back(&request->input);
    context_.cache.Erase(request->input.id());
  }

  // One transaction and one sync. Nobody is answered until it has returned.
  const Clock& clock = context_.loops.clock();
  const SteadyTime start = clock.SteadyNow();
  const absl::StatusOr<std::vector<bool>> made = writer.batches.Commit(changes);
  context_.options.on_commit(changes.size(), absl::FromChrono(clock.SteadyNow() - start));
  if (!made.ok()) return NoteFailure(made.status());
  failing_since_micros_ = 0;

  for (size_t i = 0; i < changes.size(); ++i) {
    const bool was_made = (*made)[i];
    if (was_made && changes[i]->after) context_.cache.Insert(changes[i]->after);
    requests[i]->result = was_made;
  }
  return absl::OkStatus();
}

absl::Status Committer::NoteFailure(const absl::Status& cause) {
  int64_t working = 0;
  failing_since_micros_.compare_exchange_strong(working,
                                                absl::ToUnixMicros(context_.loops.clock().Now()));
  ++failed_commits_;
  return context_.Report(cause);
}

absl::Status Committer::RefuseNewGamesPastLimits(SqlConnection& sql, Queue::Batch batch) const {
  const auto is_new = [](const Queue::Request* request) { return !request->input.before; };
  if (std::ranges::none_of(batch, is_new)) return absl::OkStatus();
  ASSIGN_OR_RETURN(Totals totals, CountGames(sql));
  const bool has_room = sql.HasRoom();
  const int64_t max_games = context_.options.max_games;
  for (Queue::Request* request : batch) {
    if (!is_new(request)) continue;
    if (!has_room) {
      request->result = DiskNearlyFull(totals.games);
    } else if (totals.games++ >= max_games) {
      request->result = LimitReached("max_games", max_games);
    }
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
