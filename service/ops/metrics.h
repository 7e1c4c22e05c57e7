// What Prometheus sees. No label's value comes from a request.
#pragma once

#include <array>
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
class Gauge;
class Histogram;
class Registry;
}  // namespace prometheus

namespace tictactoe::service {

// Every method may be called from any thread.
class Metrics {
 public:
  using CallRecorder =
      std::function<void(absl::StatusCode code, std::chrono::duration<double> took)>;
  // A call is "limited" if it was over its caller's own limit.
  using CallerRecorder = std::function<void(absl::StatusCode code, bool limited)>;

  using Labels = std::map<std::string, std::string>;
  // Calling it adds one.
  using Counter = std::function<void()>;

  Metrics();
  ~Metrics();

  // For a part that has measures of its own. `name` is given the prefix "tictactoe_".
  Counter NewCounter(const std::string& name, const std::string& help, const Labels& labels = {});
  // `read` is called at each scrape, on any thread.
  void NewGauge(const std::string& name, const std::string& help, const Labels& labels,
                std::function<double()> read);

  CallRecorder ForMethod(const std::string& method);
  // `caller` is one that the operator has named.
  CallerRecorder ForCaller(const std::string& caller);
  void RecordHttpResponse(int status);
  void CountHttpConnections(int change);
  void RecordCallerFiles(bool usable);
  void RecordCommit(size_t writes, absl::Duration took);
  void RecordDamage();
  void RecordRefusedConnection();

  // The text exposition format.
  std::string Scrape();

 private:
  CallRecorder NewRecorder(const std::string& method);

  const std::unique_ptr<prometheus::Registry> registry_;
  prometheus::Histogram& batch_size_;
  prometheus::Histogram& commit_time_;
  prometheus::Counter& damage_;
  prometheus::Counter& refused_connections_;
  prometheus::Gauge& http_connections_;
  prometheus::Gauge& caller_files_unusable_;
  std::array<prometheus::Counter*, 4> http_responses_ = {};  // 2xx to 5xx.
  Mutex mutex_;
  std::map<std::string, CallRecorder> recorders_ ABSL_GUARDED_BY(mutex_);
  std::map<prometheus::Gauge*, std::function<double()>> readers_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace tictactoe::service
