// A file descriptor that closes itself.
#pragma once

#include <unistd.h>

#include <utility>

namespace tictactoe::service {

class Descriptor {
 public:
  // Takes what `open` and the like return, so it may be -1.
  explicit Descriptor(int fd) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.Release()) {}
  ~Descriptor() {
    if (ok()) close(fd_);
  }

  bool ok() const { return fd_ >= 0; }
  int get() const { return fd_; }
  int Release() { return std::exchange(fd_, -1); }

 private:
  int fd_;
};

}  // namespace tictactoe::service
