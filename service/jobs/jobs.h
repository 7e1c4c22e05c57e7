// Work that is due later, kept in the database so that no crash loses it. Any replica runs it, at
// least once, so each job must be safe to repeat.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <string>

#include "service/base/background.h"
#include "service/ops/metrics.h"
#include "service/sql/schema.h"
#include "service/sql/worker.h"

namespace tictactoe::service {

Schema JobsSchema();

// There is at most one job with a given kind and key.
struct Job {
  std::string kind;
  std::string key;
  absl::Time due;
};

// Leaves `job`, in the transaction that the statement is put in. If it is there already, it takes
// the later of the two times, and runs again even if it is running now.
SqlStatement LeaveJob(const Job& job);
// The same, only if the transaction's last condition held.
SqlStatement LeaveJobIfHeld(const Job& job);
// The same, only if `condition` is true. Any parameters that it has are to be added, from $4 on.
SqlStatement LeaveJobWhere(const Job& job, const char* condition);
// If the last condition held, makes `job` due at once, whatever its time and whether or not it is
// there.
SqlStatement LeaveJobNowIfHeld(const Job& job);
// Gives a job that is there its new time, earlier or later. It runs again even if it is running
// now.
SqlStatement MoveJob(const Job& job);
// For a job that must leave no trace: removes it with its last write, if the last condition held.
SqlStatement RemoveJobIfHeld(const Job& job);
// A condition that holds unless the job has been left again since it began to run.
SqlStatement StillRunning(const Job& job);
// InfinitePast if there is no such job.
absl::StatusOr<absl::Time> FindJobDue(SqlConnection& sql, const std::string& kind,
                                      const std::string& key);

class JobRunner {
 public:
  static constexpr absl::Time kDone = absl::InfiniteFuture();
  // How long other replicas leave a job alone, and so how soon one that fails is tried again.
  static constexpr absl::Duration kLease = absl::Seconds(10);

  // Gives kDone, or when the job is to run again. Jobs that are due together run side by side.
  using Handler = std::function<Task<absl::StatusOr<absl::Time>>(const Call&, const Job&)>;

  JobRunner(Background& background, SqlWorker& writer, Metrics& metrics,
            absl::Duration poll_interval)
      : background_(background),
        writer_(writer),
        metrics_(metrics),
        poll_interval_(poll_interval) {}

  // Only before Start. A job of a kind that has no handler waits for a replica that has one.
  void Add(const std::string& kind, const Handler& handler);

  // Says that a job of this kind has just become due here, so that it need not wait for the poll.
  // Any thread may call it.
  void Hurry(const std::string& kind) { kinds_.at(kind).alarm.Ring(); }
  // Goes on until the background is stopped.
  void Start();

 private:
  struct Kind {
    Kind(Handler handler, Loop& loop) : handler(std::move(handler)), alarm(loop) {}

    Handler handler;
    Alarm alarm;
    Metrics::Counter count_success;
    Metrics::Counter count_failure;
    // When it last began a look that left nothing due.
    std::atomic<SteadyTime> caught_up;
  };

  Task<> Serve(const std::string& kind, Alarm& alarm);
  // Gives how many it ran.
  Task<absl::StatusOr<int>> RunDue(const std::string& kind, const Call& call);
  Task<> RunOne(const Call& call, const Job& job, absl::StatusOr<absl::Time>& next_due);

  Background& background_;
  SqlWorker& writer_;
  Metrics& metrics_;
  const absl::Duration poll_interval_;
  std::map<std::string, Kind> kinds_;
};

}  // namespace tictactoe::service
