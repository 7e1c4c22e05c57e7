#include "service/net/probes.h"

#include <microhttpd.h>

#include <string_view>

#include "service/net/sockets.h"

namespace tictactoe::service {
namespace {

constexpr unsigned kMaxConnections = 32;
constexpr unsigned kTimeoutSeconds = 2;

struct Reply {
  unsigned code;
  std::string body;
};

Reply Verdict(const absl::Status& status) {
  if (status.ok()) return {200, "ok\n"};
  return {503, "not ready: " + std::string(status.message()) + "\n"};
}

Reply ReplyTo(std::string_view path, const Probes::Sources& sources) {
  if (path == "/metrics") return {200, sources.metrics()};
  if (path == "/livez") return Verdict(absl::OkStatus());
  if (path == "/readyz") return Verdict(sources.ready());
  if (path == "/trafficz") return Verdict(sources.deserves_traffic());
  return {404, "Try /metrics, /livez, /readyz or /trafficz.\n"};
}

MHD_Result Answer(void* sources, MHD_Connection* connection, const char* path,
                  const char* /*method*/, const char* /*version*/, const char* /*upload*/,
                  size_t* /*upload_size*/, void** /*state*/) {
  Reply reply = ReplyTo(path, *static_cast<const Probes::Sources*>(sources));
  MHD_Response* response =
      MHD_create_response_from_buffer(reply.body.size(), reply.body.data(), MHD_RESPMEM_MUST_COPY);
  if (response == nullptr) return MHD_NO;
  MHD_add_response_header(response, "Content-Type", "text/plain; version=0.0.4; charset=utf-8");
  MHD_add_response_header(response, "Connection", "close");
  const MHD_Result result = MHD_queue_response(connection, reply.code, response);
  MHD_destroy_response(response);
  return result;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Probes>> Probes::Start(const std::string& address, Sources sources) {
  const auto failure = [&](absl::string_view cause) {
    return absl::UnavailableError("cannot listen for metrics on " + address + ": " +
                                  std::string(cause));
  };
  const bool port_alone = address.find(':') == std::string::npos;
  absl::StatusOr<Sockets> sockets = Listen(port_alone ? "0.0.0.0:" + address : address);
  if (!sockets.ok()) return failure(sockets.status().message());

  std::unique_ptr<Probes> probes(new Probes(std::move(sources), sockets->port));
  for (Descriptor& socket : sockets->descriptors) {
    MHD_Daemon* daemon = MHD_start_daemon(
        MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, nullptr, nullptr, Answer, &probes->sources_,
        MHD_OPTION_LISTEN_SOCKET, socket.Release(), MHD_OPTION_CONNECTION_LIMIT, kMaxConnections,
        MHD_OPTION_CONNECTION_TIMEOUT, kTimeoutSeconds, MHD_OPTION_END);
    if (daemon == nullptr) return failure("its thread did not start");
    probes->daemons_.push_back(daemon);
  }
  return probes;
}

Probes::~Probes() {
  for (MHD_Daemon* daemon : daemons_) MHD_stop_daemon(daemon);
}

}  // namespace tictactoe::service
