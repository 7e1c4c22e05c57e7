#include "clients/src/backoff.h"

#include <condition_variable>
#include <random>

#include "absl/strings/cord.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"
#include "google/rpc/error_details.pb.h"
#include "google/rpc/status.pb.h"

namespace tictactoe::client {
namespace {

constexpr absl::string_view kReasonKey = "tictactoe/reason";
constexpr absl::string_view kRetryKey = "tictactoe/retry";
constexpr absl::Duration kLongestDelay = absl::Seconds(1);

std::optional<absl::Duration> AskedDelay(const absl::Status& status) {
  const auto text = status.GetPayload(kRetryKey);
  absl::Duration delay;
  if (!text || !absl::ParseDuration(std::string(*text), &delay)) return std::nullopt;
  return delay;
}

// Only our server gives a reason. Anything else comes from a proxy or the network, whatever its
// code, but for gRPC's own refusal of a message that is too large.
bool IsTransient(const absl::Status& status) {
  if (status.ok()) return false;
  if (!ReasonOf(status).empty()) return absl::IsUnavailable(status);
  return !absl::StrContains(status.message(), "larger than max");
}

}  // namespace

absl::Status WithReason(absl::Status status, const std::string& reason) {
  status.SetPayload(kReasonKey, absl::Cord(reason));
  return status;
}

std::string ReasonOf(const absl::Status& status) {
  return std::string(status.GetPayload(kReasonKey).value_or(absl::Cord()));
}

absl::Status FromGrpc(const grpc::Status& status) {
  absl::Status result(static_cast<absl::StatusCode>(status.error_code()), status.error_message());
  google::rpc::Status details;
  if (status.ok() || !details.ParseFromString(status.error_details())) return result;
  for (const auto& detail : details.details()) {
    if (google::rpc::ErrorInfo info; detail.UnpackTo(&info))
      result = WithReason(result, info.reason());
    if (google::rpc::RetryInfo info; detail.UnpackTo(&info)) {
      const absl::Duration delay = absl::Seconds(info.retry_delay().seconds()) +
                                   absl::Nanoseconds(info.retry_delay().nanos());
      result.SetPayload(kRetryKey, absl::Cord(absl::FormatDuration(delay)));
    }
  }
  return result;
}

void Backoff::Reset() {
  delay_ = kFirstDelay;
  failing_since_ = absl::InfiniteFuture();
  Note(absl::OkStatus());
}

bool Backoff::Retry(const absl::Status& status, const std::stop_token& stop, bool await_room) {
  if (stop.stop_requested()) return false;
  const std::optional<absl::Duration> asked = AskedDelay(status);
  if (!IsTransient(status) && !asked && !(await_room && absl::IsResourceExhausted(status))) {
    Reset();
    return false;
  }
  if (!ReasonOf(status).empty()) contact_.answered = true;
  const absl::Time now = absl::Now();
  failing_since_ = std::min(failing_since_, now);
  if (now - failing_since_ >= (contact_.answered ? options_.patience : options_.first_patience)) {
    return false;
  }
  Note(asked ? absl::OkStatus() : status);

  // Jitter keeps a crowd of clients from returning all at once.
  std::random_device random;
  const absl::Duration jittered = delay_ * std::uniform_real_distribution(0.5, 1.0)(random);
  const auto until = absl::ToChronoTime(now + asked.value_or(absl::ZeroDuration()) + jittered);
  delay_ = std::min(delay_ * 2, kLongestDelay);
  // A blocking client's channel reconnects only while something waits on it.
  channel_.get()->WaitForConnected(until);
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_until(lock, stop, until, [] { return false; });
  return !stop.stop_requested();
}

void Backoff::Note(const absl::Status& status) {
  if (status.ok()) contact_.answered = true;
  if (!contact_.answered) return;
  const bool was_lost = contact_.lost.exchange(!status.ok());
  if (was_lost == status.ok()) options_.on_connection(status);
}

}  // namespace tictactoe::client
