// Carries what other threads learn to the one that owns the screen.
#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

#include <deque>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "absl/status/status.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::cli {

class Inbox {
 public:
  // A version, a remark, or the failure that ended the watch.
  using Item = std::variant<v1::WatchGameResponse, std::string, absl::Status>;

  Inbox() = default;
  ~Inbox() { close(bell_); }

  void Post(Item item) {
    const std::scoped_lock lock(mutex_);
    items_.push_back(std::move(item));
    eventfd_write(bell_, 1);
  }

  std::optional<Item> Take() {
    const std::scoped_lock lock(mutex_);
    if (eventfd_t one = 0; eventfd_read(bell_, &one) != 0) return std::nullopt;
    Item item = std::move(items_.front());
    items_.pop_front();
    return item;
  }

  // Polls as readable while there is something to take.
  int descriptor() const { return bell_; }

 private:
  const int bell_ = eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK | EFD_CLOEXEC);
  std::mutex mutex_;
  std::deque<Item> items_;
};

}  // namespace tictactoe::cli
