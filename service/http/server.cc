#include "service/http/server.h"

#include "service/game/refusal.h"
#include "service/http/socket.h"

namespace tictactoe::service {
namespace {

// Only a stream whose reader has stalled, or a store that has, takes this long to finish.
constexpr std::chrono::seconds kGraceAfterDrain(2);
// Past the limit, this many at a time are told why, and the rest are closed without a word.
constexpr int kMaxBeingTurnedAway = 16;

}  // namespace

HttpServer::HttpServer(Sockets sockets, ConnectionLimit& limit, Options options)
    : options_(std::move(options)), limit_(limit), threads_(options_.threads) {
  const Acceptor::Options accepting = {.hand_over = std::bind_front(&HttpServer::Accept, this),
                                       .refuse = std::bind_front(&HttpServer::TurnAway, this)};
  acceptor_.emplace(std::move(sockets), limit, accepting).Start();
}

HttpServer::~HttpServer() {
  if (acceptor_) Drain();
  std::future<void> closed = Launch(connections_.Join());
  if (closed.wait_until(end_of_grace_) == std::future_status::timeout) {
    for (SocketThread& thread : threads_) thread.CutAll();
  }
  closed.get();
  threads_.clear();
}

void HttpServer::Drain() {
  acceptor_.reset();
  for (SocketThread& thread : threads_) thread.Drain();
  end_of_grace_ = std::chrono::steady_clock::now() + kGraceAfterDrain;
}

void HttpServer::Accept(int /*listener*/, Descriptor connection) {
  connections_.Spawn(Serve(std::move(connection), absl::OkStatus()));
}

void HttpServer::TurnAway(Descriptor connection) {
  options_.on_refusal();
  if (being_turned_away_ >= kMaxBeingTurnedAway) return;
  ++being_turned_away_;
  connections_.Spawn(Serve(std::move(connection), LimitReached("max_connections", limit_.limit())));
}

Task<> HttpServer::Serve(Descriptor connection, absl::Status admission) {
  SocketThread& thread = threads_[accepted_++ % threads_.size()];
  co_await thread.Enter();
  const Certificates* certificates = options_.certificates;
  const std::shared_ptr<SSL_CTX> tls = certificates != nullptr ? certificates->context() : nullptr;
  const auto socket = std::make_shared<Socket>(thread, std::move(connection), tls.get());
  co_await options_.handler(*socket, admission);
  if (!admission.ok()) --being_turned_away_;
}

}  // namespace tictactoe::service
