#include "service/ops/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <array>

namespace tictactoe::service {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

constexpr size_t kStatusCodes = 17;

prometheus::Histogram& AddHistogram(prometheus::Registry& registry, const std::string& name,
                                    const std::string& help, const Buckets& buckets,
                                    const prometheus::Labels& labels = {}) {
  return prometheus::BuildHistogram()
      .Name("tictactoe_" + name)
      .Help(help)
      .Register(registry)
      .Add(labels, buckets);
}

prometheus::Counter& AddCounter(prometheus::Registry& registry, const std::string& name,
                                const std::string& help, const prometheus::Labels& labels = {}) {
  return prometheus::BuildCounter()
      .Name("tictactoe_" + name)
      .Help(help)
      .Register(registry)
      .Add(labels);
}

prometheus::Gauge& AddGauge(prometheus::Registry& registry, const std::string& name,
                            const std::string& help, const prometheus::Labels& labels = {}) {
  return prometheus::BuildGauge()
      .Name("tictactoe_" + name)
      .Help(help)
      .Register(registry)
      .Add(labels);
}

bool IsOurFault(absl::StatusCode code) {
  using Code = absl::StatusCode;
  return code == Code::kUnavailable || code == Code::kInternal || code == Code::kDataLoss ||
         code == Code::kUnknown || code == Code::kDeadlineExceeded;
}

Buckets Seconds() {
  return {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30};
}

}  // namespace

Metrics::Metrics()
    : registry_(std::make_unique<prometheus::Registry>()),
      batch_size_(AddHistogram(*registry_, "commit_writes", "Writes in one commit.",
                               {1, 2, 4, 8, 16, 32, 64, 128, 256})),
      commit_time_(AddHistogram(*registry_, "commit_duration_seconds", "Time taken by one commit.",
                                Seconds())),
      damage_(AddCounter(*registry_, "damaged_reads_total", "Times that a damaged game was met.")),
      refused_connections_(AddCounter(*registry_, "refused_connections_total",
                                      "Connections closed for --max_connections.")),
      http_connections_(AddGauge(*registry_, "http_connections", "Open HTTP connections.")),
      caller_files_unusable_(AddGauge(*registry_, "caller_files_unusable",
                                      "1 while a changed key or callers file is ignored as bad.")) {
  for (size_t i = 0; i < http_responses_.size(); ++i) {
    http_responses_[i] = &AddCounter(*registry_, "http_responses_total", "HTTP responses begun.",
                                     {{"status", std::to_string(i + 2) + "xx"}});
  }
}

Metrics::~Metrics() = default;

Metrics::Counter Metrics::NewCounter(const std::string& name, const std::string& help,
                                     const Labels& labels) {
  return [&counter = AddCounter(*registry_, name, help, labels)] { counter.Increment(); };
}

void Metrics::NewGauge(const std::string& name, const std::string& help, const Labels& labels,
                       std::function<double()> read) {
  const MutexLock lock(mutex_);
  readers_[&AddGauge(*registry_, name, help, labels)] = std::move(read);
}

Metrics::CallRecorder Metrics::ForMethod(const std::string& method) {
  const MutexLock lock(mutex_);
  CallRecorder& recorder = recorders_[method];
  if (!recorder) recorder = NewRecorder(method);
  return recorder;
}

Metrics::CallRecorder Metrics::NewRecorder(const std::string& method) {
  auto& family = prometheus::BuildCounter()
                     .Name("tictactoe_calls_total")
                     .Help("Calls ended.")
                     .Register(*registry_);
  std::array<prometheus::Counter*, kStatusCodes> calls{};
  for (size_t code = 0; code < calls.size(); ++code) {
    const std::string name = absl::StatusCodeToString(static_cast<absl::StatusCode>(code));
    calls[code] = &family.Add({{"method", method}, {"code", name}});
  }
  prometheus::Histogram& latency =
      AddHistogram(*registry_, "call_duration_seconds", "Time from a call's start to its end.",
                   Seconds(), {{"method", method}});
  return [calls, &latency](absl::StatusCode code, std::chrono::duration<double> took) {
    calls.at(static_cast<size_t>(code))->Increment();
    latency.Observe(took.count());
  };
}

Metrics::CallerRecorder Metrics::ForCaller(const std::string& caller) {
  const auto counter = [&](const std::string& outcome) {
    return &AddCounter(*registry_, "caller_calls_total", "Calls ended, by who made them.",
                       {{"caller", caller}, {"outcome", outcome}});
  };
  return [ok = counter("ok"), refused = counter("refused"), over_limit = counter("limited"),
          failed = counter("failed")](absl::StatusCode code, bool limited) {
    if (limited) {
      over_limit->Increment();
    } else if (code == absl::StatusCode::kOk || code == absl::StatusCode::kCancelled) {
      ok->Increment();
    } else if (IsOurFault(code)) {
      failed->Increment();
    } else {
      refused->Increment();
    }
  };
}

void Metrics::RecordHttpResponse(int status) { http_responses_.at(status / 100 - 2)->Increment(); }

void Metrics::CountHttpConnections(int change) { http_connections_.Increment(change); }

void Metrics::RecordCallerFiles(bool usable) { caller_files_unusable_.Set(usable ? 0 : 1); }

void Metrics::RecordCommit(size_t writes, absl::Duration took) {
  batch_size_.Observe(static_cast<double>(writes));
  commit_time_.Observe(absl::ToDoubleSeconds(took));
}

void Metrics::RecordDamage() { damage_.Increment(); }

void Metrics::RecordRefusedConnection() { refused_connections_.Increment(); }

std::string Metrics::Scrape() {
  const MutexLock lock(mutex_);
  for (const auto& [gauge, read] : readers_) gauge->Set(read());
  return prometheus::TextSerializer().Serialize(registry_->Collect());
}

}  // namespace tictactoe::service
