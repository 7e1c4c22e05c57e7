// What Prometheus sees. No label's value comes from a caller.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace prometheus {
class Histogram;
class Registry;
}  // namespace prometheus

namespace tictactoe::service {

struct Core;

// Every method may be called from any thread.
class Metrics {
 public:
  using CallRecorder =
      std::function<void(absl::StatusCode code, std::chrono::duration<double> took)>;

  Metrics();
  ~Metrics();

  CallRecorder ForMethod(const std::string& method);
  void RecordCommit(size_t writes, absl::Duration took);

  // The text exposition format, with the gauges read from `core` now.
  std::string Scrape(const Core& core);

 private:
  const std::unique_ptr<prometheus::Registry> registry_;
  prometheus::Histogram& batch_size_;
  prometheus::Histogram& commit_time_;
};

}  // namespace tictactoe::service
