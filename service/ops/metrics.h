// What Prometheus sees. No label's value comes from a caller.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "service/base/mutex.h"

namespace prometheus {
class Counter;
class Histogram;
class Registry;
}  // namespace prometheus

namespace tictactoe::service {

// The server's state at one moment. Metrics::Scrape says what each means.
struct Gauges {
  int64_t games;
  int64_t bot_games;
  int64_t watchers;
  bool store_up;
  int64_t store_queue_depth;
  int64_t bot_queue_depth;
  int64_t analysis_queue_depth;
  absl::Duration scheduler_lag;
};

// Every method may be called from any thread.
class Metrics {
 public:
  using CallRecorder =
      std::function<void(absl::StatusCode code, std::chrono::duration<double> took)>;

  Metrics();
  ~Metrics();

  CallRecorder ForMethod(const std::string& method);
  void RecordCommit(size_t writes, absl::Duration took);
  void RecordDamage();
  void RecordRefusedConnection();

  // The text exposition format.
  std::string Scrape(const Gauges& gauges);

 private:
  CallRecorder NewRecorder(const std::string& method);

  const std::unique_ptr<prometheus::Registry> registry_;
  prometheus::Histogram& batch_size_;
  prometheus::Histogram& commit_time_;
  prometheus::Counter& damage_;
  prometheus::Counter& refused_connections_;
  Mutex mutex_;
  std::map<std::string, CallRecorder> recorders_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
