#include "service/http/server.h"

namespace tictactoe::service {
namespace {

// Only a stream whose reader has stalled, or a store that has, takes this long to finish.
constexpr std::chrono::seconds kGraceAfterDrain(2);
// Past the limit, this many at a time are told why, and the rest are closed without a word.
constexpr int kMaxBeingTurnedAway = 16;

// Half of the processors, since gRPC and the store need theirs. Like gRPC, at least two.
size_t CountSocketThreads() { return std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U); }

}  // namespace

HttpServer::HttpServer(const HttpConnection::Context& context, const Certificates* certificates,
                       ConnectionLimit& limit)
    : context_(context),
      certificates_(certificates),
      limit_(limit),
      threads_(CountSocketThreads()) {}

void HttpServer::Start(Sockets sockets) {
  for (SocketThread& thread : threads_) thread.Start();
  const Acceptor::Options options = {.hand_over =
                                         [this](int /*listener*/, Descriptor connection) {
                                           Accept(std::move(connection), absl::OkStatus());
                                         },
                                     .refuse = std::bind_front(&HttpServer::TurnAway, this)};
  acceptor_.emplace(std::move(sockets), limit_, options).Start();
}

void HttpServer::Drain() {
  acceptor_.reset();
  for (SocketThread& thread : threads_) thread.Drain();
  end_of_grace_ = std::chrono::steady_clock::now() + kGraceAfterDrain;
}

void HttpServer::Stop() {
  std::future<void> closed = Launch(connections_.Join());
  if (closed.wait_until(end_of_grace_) == std::future_status::timeout) {
    for (SocketThread& thread : threads_) thread.CutAll();
  }
  closed.get();
  threads_.clear();
}

void HttpServer::Accept(Descriptor connection, const absl::Status& admission) {
  SocketThread& thread = threads_[accepted_++ % threads_.size()];
  connections_.Spawn(Serve(thread, std::move(connection), admission));
}

void HttpServer::TurnAway(Descriptor connection) {
  context_.metrics.RecordRefusedConnection();
  if (being_turned_away_ >= kMaxBeingTurnedAway) return;
  ++being_turned_away_;
  Accept(std::move(connection), LimitReached("max_connections", limit_.limit()));
}

Task<> HttpServer::Serve(SocketThread& thread, Descriptor connection, absl::Status admission) {
  co_await thread.Enter();
  const std::shared_ptr<SSL_CTX> tls =
      certificates_ != nullptr ? certificates_->context() : nullptr;
  HttpConnection served(context_, thread, std::move(connection), tls.get());
  context_.metrics.CountHttpConnections(1);
  co_await served.Run(admission);
  context_.metrics.CountHttpConnections(-1);
  if (!admission.ok()) --being_turned_away_;
}

}  // namespace tictactoe::service
