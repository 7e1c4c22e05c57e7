#include "service/jobs/jobs.h"

#include "absl/strings/str_cat.h"
#include "service/ops/log.h"

namespace tictactoe::service {
namespace {

constexpr int kJobsPerClaim = 64;

// Leaving a job again clears its lease, which is how the run that is under way learns of it.
constexpr std::string_view kJobsTable = R"sql(
  CREATE TABLE jobs (
    kind bytea NOT NULL, key bytea NOT NULL, due_at bigint NOT NULL, leased_until bigint NOT NULL,
    PRIMARY KEY (kind, key));
  CREATE INDEX jobs_by_due ON jobs (kind, due_at);
)sql";

absl::StatusOr<std::vector<Job>> ClaimJobs(SqlConnection& sql, const std::string& kind,
                                           absl::Time now, absl::Time lease_end) {
  const SqlStatement claim = {
      absl::StrCat(
          "WITH due AS MATERIALIZED (SELECT key FROM jobs WHERE kind = $1 AND due_at <= $2 "
          "AND leased_until <= $2 ORDER BY due_at LIMIT ",
          kJobsPerClaim, sql.skip_locked(),
          ") UPDATE jobs SET leased_until = $3 WHERE kind = $1 "
          "AND key IN (SELECT key FROM due) RETURNING key, due_at"),
      {kind, TimeOrNull(now), TimeOrNull(lease_end)}};
  ASSIGN_OR_RETURN(const SqlResult claimed, sql.Write(claim));
  std::vector<Job> jobs;
  for (const SqlRow& row : claimed.rows) {
    jobs.push_back({kind, std::string(BlobOf(row[0])), TimeOf(row[1])});
  }
  return jobs;
}

SqlStatement FinishJob(const Job& job, absl::Time lease_end, absl::Time next_due) {
  const std::string still_ours = " WHERE kind = $1 AND key = $2 AND leased_until = $3";
  if (next_due == JobRunner::kDone) {
    return {"DELETE FROM jobs" + still_ours, {job.kind, job.key, TimeOrNull(lease_end)}};
  }
  return {"UPDATE jobs SET due_at = $4, leased_until = 0" + still_ours,
          {job.kind, job.key, TimeOrNull(lease_end), TimeOrNull(next_due)}};
}

}  // namespace

Schema JobsSchema() { return {.migrations = {{5, kJobsTable}}}; }

SqlStatement LeaveJobWhere(const Job& job, const char* condition) {
  return {
      absl::StrCat("INSERT INTO jobs (kind, key, due_at, leased_until) SELECT $1, $2, $3, 0 WHERE ",
                   condition,
                   " ON CONFLICT (kind, key) DO UPDATE SET leased_until = 0, "
                   "due_at = CASE WHEN jobs.due_at > $3 THEN jobs.due_at ELSE $3 END"),
      {job.kind, job.key, TimeOrNull(job.due)}};
}

SqlStatement LeaveJob(const Job& job) { return LeaveJobWhere(job, "true"); }

SqlStatement LeaveJobIfHeld(const Job& job) { return LeaveJobWhere(job, "condition_held()"); }

SqlStatement LeaveJobNowIfHeld(const Job& job) {
  return {
      "INSERT INTO jobs (kind, key, due_at, leased_until) SELECT $1, $2, 0, 0 WHERE "
      "condition_held() ON CONFLICT (kind, key) DO UPDATE SET leased_until = 0, due_at = 0",
      {job.kind, job.key}};
}

SqlStatement MoveJob(const Job& job) {
  return {"UPDATE jobs SET due_at = $3, leased_until = 0 WHERE kind = $1 AND key = $2",
          {job.kind, job.key, TimeOrNull(job.due)}};
}

SqlStatement RemoveJobIfHeld(const Job& job) {
  return {"DELETE FROM jobs WHERE kind = $1 AND key = $2 AND condition_held()",
          {job.kind, job.key}};
}

SqlStatement StillRunning(const Job& job) {
  return {"UPDATE jobs SET due_at = due_at WHERE kind = $1 AND key = $2 AND leased_until > 0",
          {job.kind, job.key},
          SqlStatement::kCondition};
}

absl::StatusOr<absl::Time> FindJobDue(SqlConnection& sql, const std::string& kind,
                                      const std::string& key) {
  ASSIGN_OR_RETURN(
      const SqlRows rows,
      sql.Query({"SELECT due_at FROM jobs WHERE kind = $1 AND key = $2", {kind, key}}));
  return rows.empty() ? absl::InfinitePast() : TimeOf(rows[0][0]);
}

void JobRunner::Add(const std::string& kind, const Handler& handler) {
  Kind& added = kinds_.try_emplace(kind, handler, background_.loop()).first->second;
  const auto counter = [&](const std::string& outcome) {
    return metrics_.NewCounter("jobs_total", "Runs of jobs.",
                               {{"kind", kind}, {"outcome", outcome}});
  };
  added.count_success = counter("ok");
  added.count_failure = counter("failed");
  const Clock& clock = background_.clock();
  added.caught_up = clock.SteadyNow();
  const auto lag = [this, &added, &clock] {
    const absl::Duration since = absl::FromChrono(clock.SteadyNow() - added.caught_up.load());
    return std::max(absl::ToDoubleSeconds(since - poll_interval_), 0.0);
  };
  metrics_.NewGauge("job_lag_seconds", "How late this replica is in running all that is due.",
                    {{"kind", kind}}, lag);
}

void JobRunner::Start() {
  for (auto& [name, kind] : kinds_) background_.Spawn(Serve(name, kind.alarm));
}

Task<> JobRunner::Serve(const std::string& kind, Alarm& alarm) {
  while (!background_.stopping()) {
    const Call call = background_.NewCall();
    const SteadyTime start = background_.clock().SteadyNow();
    const absl::StatusOr<int> count = co_await RunDue(kind, call);
    const bool more_are_due = count.value_or(0) == kJobsPerClaim;
    if (count.ok() && !more_are_due) kinds_.at(kind).caught_up = start;
    const absl::Duration rest = more_are_due ? absl::ZeroDuration() : poll_interval_;
    co_await alarm.Wait(background_.clock().After(rest), call.stop);
  }
}

Task<absl::StatusOr<int>> JobRunner::RunDue(const std::string& kind, const Call& call) {
  const absl::Time lease_end = call.arrival + kLease;
  const auto claim = [&](SqlConnection& sql) {
    return ClaimJobs(sql, kind, call.arrival, lease_end);
  };
  const absl::StatusOr<std::vector<Job>> jobs = co_await writer_.Run(call, claim);
  if (!jobs.ok()) co_return jobs.status();
  if (jobs->empty()) co_return 0;

  std::vector<absl::StatusOr<absl::Time>> next_due(jobs->size());
  TaskGroup runs;
  for (size_t i = 0; i < jobs->size(); ++i) runs.Spawn(RunOne(call, (*jobs)[i], next_due[i]));
  co_await runs.Join();

  SqlStatements endings;
  for (size_t i = 0; i < jobs->size(); ++i) {
    if (next_due[i].ok()) endings.push_back(FinishJob((*jobs)[i], lease_end, *next_due[i]));
  }
  const auto finish = [&](SqlConnection& sql) {
    return sql.Transact(SqlConnection::kWrite, endings);
  };
  (co_await writer_.Run(call, finish)).IgnoreError();
  co_return static_cast<int>(jobs->size());
}

Task<> JobRunner::RunOne(const Call& call, const Job& job, absl::StatusOr<absl::Time>& next_due) {
  const Kind& kind = kinds_.at(job.kind);
  next_due = co_await kind.handler(call, job);
  if (next_due.ok()) {
    kind.count_success();
  } else if (!background_.stopping()) {
    kind.count_failure();
    Log(Level::kWarning, "a job failed, and will run again",
        {{"kind", job.kind}, {"cause", std::string(next_due.status().message())}});
  }
}

}  // namespace tictactoe::service
