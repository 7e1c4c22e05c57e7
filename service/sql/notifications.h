// Tells the other replicas what has changed, by PostgreSQL's NOTIFY, and hears the same from them.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <thread>

#include "service/base/mutex.h"
#include "service/sql/libpq.h"

namespace tictactoe::service {

// Hints can be lost, so they only save waiting for the next poll. They are sent apart from the
// commits, which NOTIFY would serialise.
class Notifications {
 public:
  // `on_hint` runs on this object's thread for each hint from another process, and must not block.
  // If notifications cannot get through, `on_deaf` runs once, and no more are sent or listened for.
  Notifications(const std::string& url, std::function<void(std::string_view)> on_hint,
                std::function<void()> on_deaf);
  ~Notifications();

  void Start();
  // Sends what is unsent, and ends the thread.
  void Stop();

  // Any thread may call it, and it never blocks. A topic is short, and has no space in it.
  void Send(std::string topic);

 private:
  void Serve(const std::stop_token& stop);
  absl::StatusOr<bool> CanHear();
  absl::Status SendUnsent();
  void Deliver(const std::string& payload);

  const std::string url_;
  PostgresConnection connection_;
  const std::function<void(std::string_view)> on_hint_;
  const std::function<void()> on_deaf_;
  const std::string signature_;  // Starts each payload, so that a replica can skip its own.
  const int wake_;               // An eventfd, which is readable while there are hints to send.
  Mutex mutex_;
  std::set<std::string> unsent_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace tictactoe::service
