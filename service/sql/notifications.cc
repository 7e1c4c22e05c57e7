#include "service/sql/notifications.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <random>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace tictactoe::service {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds kHintSpacing(4);  // Under load, changes share a notification for this long.
constexpr milliseconds kPauseAfterFailure(100);
// Listening again this often finds out a connection that died without a word.
constexpr milliseconds kListenInterval(30'000);
constexpr size_t kMaxPayloadBytes = 7900;  // PostgreSQL takes under 8000.
constexpr size_t kMaxUnsentHints = 10'000;

}  // namespace

Notifications::Notifications(const std::string& url, std::function<void(std::string_view)> on_hint,
                             std::function<void()> on_deaf)
    : url_(url),
      connection_(url),
      on_hint_(std::move(on_hint)),
      on_deaf_(std::move(on_deaf)),
      signature_(absl::StrCat(std::random_device()(), ":")),
      wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {}

Notifications::~Notifications() {
  Stop();
  close(wake_);
}

void Notifications::Start() {
  thread_ = std::jthread([this](const std::stop_token& stop) { Serve(stop); });
}

void Notifications::Stop() {
  thread_.request_stop();
  eventfd_write(wake_, 1);
  if (thread_.joinable()) thread_.join();
}

void Notifications::Send(std::string topic) {
  const MutexLock lock(mutex_);
  if (unsent_.empty()) eventfd_write(wake_, 1);
  if (unsent_.size() < kMaxUnsentHints) unsent_.insert(std::move(topic));
}

void Notifications::Serve(const std::stop_token& stop) {
  const SqlStatement listen = {"LISTEN tictactoe"};
  steady_clock::time_point next_listen;
  steady_clock::time_point next_send;
  int64_t listening_on = 0;
  std::optional<bool> hears;
  const auto take_turn = [&]() -> absl::Status {
    const steady_clock::time_point now = steady_clock::now();
    if (now >= next_listen || listening_on != connection_.connections_made()) {
      RETURN_IF_ERROR(connection_.Transact(SqlConnection::kRead, {&listen, 1}).status());
      listening_on = connection_.connections_made();
      next_listen = now + kListenInterval;
      if (!hears.has_value()) {
        ASSIGN_OR_RETURN(hears, CanHear());
      }
      if (hears == false) return absl::OkStatus();
    }
    const bool resting = now < next_send;
    const auto patience =
        std::chrono::ceil<milliseconds>((resting ? next_send : next_listen) - now);
    ASSIGN_OR_RETURN(const std::vector<std::string> payloads,
                     connection_.Receive(patience, resting ? -1 : wake_));
    for (const std::string& payload : payloads) Deliver(payload);
    if (eventfd_t count = 0; resting || eventfd_read(wake_, &count) != 0) return absl::OkStatus();
    next_send = steady_clock::now() + kHintSpacing;
    return SendUnsent();
  };
  while (!stop.stop_requested()) {
    if (hears == false) {
      on_deaf_();
      return;
    }
    if (take_turn().ok()) continue;
    next_listen = {};
    std::this_thread::sleep_for(kPauseAfterFailure);
  }
  SendUnsent().IgnoreError();
}

// A pooler in transaction mode gives away the session that listens, and then logs each notification
// that it cannot deliver.
absl::StatusOr<bool> Notifications::CanHear() {
  constexpr milliseconds kPatience(1000);
  ASSIGN_OR_RETURN(const bool pooled, connection_.IsPooled());
  if (!pooled) return true;
  const SqlStatement notify = {"NOTIFY tictactoe"};
  RETURN_IF_ERROR(PostgresConnection(url_).Transact(SqlConnection::kRead, {&notify, 1}).status());
  ASSIGN_OR_RETURN(const std::vector<std::string> payloads, connection_.Receive(kPatience, -1));
  for (const std::string& payload : payloads) Deliver(payload);
  return !payloads.empty();
}

absl::Status Notifications::SendUnsent() {
  std::set<std::string> topics;
  {
    const MutexLock lock(mutex_);
    topics.swap(unsent_);
  }
  std::vector<SqlStatement> statements;
  for (auto topic = topics.begin(); topic != topics.end();) {
    std::string payload = signature_;
    for (; topic != topics.end() && payload.size() < kMaxPayloadBytes; ++topic) {
      absl::StrAppend(&payload, " ", *topic);
    }
    statements.push_back(
        {"SELECT pg_notify('tictactoe', convert_from($1, 'UTF8'))", {std::move(payload)}});
  }
  if (statements.empty()) return absl::OkStatus();
  return connection_.Transact(SqlConnection::kRead, statements).status();
}

void Notifications::Deliver(const std::string& payload) {
  if (payload.starts_with(signature_)) return;
  for (const absl::string_view word : absl::StrSplit(payload, ' ')) {
    on_hint_({word.data(), word.size()});
  }
}

}  // namespace tictactoe::service
