// The gRPC channel that Options describe, and what each call on it must carry.
#pragma once

#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>

#include <mutex>
#include <optional>

#include "clients/tls/tls_files.h"
#include "tictactoe/client/client.h"

namespace tictactoe::client {

// Any thread may call it.
class Channel {
 public:
  // `options` must outlive it.
  explicit Channel(const Options& options);

  // What is wrong with the options. Unless it is OK, the channel must not be used.
  const absl::Status& status() const { return status_; }
  const std::shared_ptr<grpc::Channel>& get() const { return channel_; }
  void Prepare(grpc::ClientContext& context);

 private:
  const Options& options_;
  std::optional<TlsFiles> tls_files_;
  std::mutex tls_mutex_;
  std::chrono::steady_clock::time_point next_tls_reading_;
  const absl::Status status_;
  const std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace tictactoe::client
