#include "service/net/connection_limit.h"

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>

#include "service/net/addresses.h"

namespace tictactoe::service {
namespace {

// 0 if the descriptor is closed.
ino_t InodeOf(int descriptor) {
  struct stat status {};
  fstat(descriptor, &status);
  return status.st_ino;
}

// Leaves some for the store, the probes and TLS.
int64_t FilesForConnections() {
  constexpr rlim_t kReserve = 128;
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  const rlim_t limit = std::min<rlim_t>(files.rlim_cur, INT32_MAX);
  return static_cast<int64_t>(limit - std::min(kReserve, limit * 3 / 4));
}

}  // namespace

// The transport that owns the connection sees it end, and closes it.
ConnectionLimit::Counted::Counted(int descriptor)
    : descriptor(descriptor), inode(InodeOf(descriptor)), on_eviction(eviction.get_token(), [this] {
        if (is_open()) shutdown(this->descriptor, SHUT_RDWR);
      }) {}

bool ConnectionLimit::Counted::is_open() const { return InodeOf(descriptor) == inode; }

int64_t ConnectionLimit::limit() const { return std::min(max_connections_, FilesForConnections()); }

bool ConnectionLimit::Admit(int connection) {
  const MutexLock lock(mutex_);
  connections_.erase(connection);
  places_.set_capacity(limit());
  if (places_.used() >= places_.capacity()) ForgetClosed();
  Counted& counted = connections_.try_emplace(connection, connection).first->second;
  if (places_.Take(NetworkOf(PeerOf(connection)), counted.place, counted.eviction)) return true;
  connections_.erase(connection);
  return false;
}

// gRPC does not say when it closes one. Looking takes time, so it gets at most a tenth of it.
void ConnectionLimit::ForgetClosed() {
  const SteadyTime start = std::chrono::steady_clock::now();
  if (start < next_recount_) return;
  std::erase_if(connections_, [](const auto& one) { return !one.second.is_open(); });
  next_recount_ = start + 10 * (std::chrono::steady_clock::now() - start);
}

}  // namespace tictactoe::service
