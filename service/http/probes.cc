#include "service/http/probes.h"

#include "service/http/wire.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kProbePatience = absl::Seconds(2);

HttpResponse Verdict(const absl::Status& status) {
  if (status.ok()) return {.body = "ok\n"};
  return {.status = 503, .body = "not ready: " + std::string(status.message()) + "\n"};
}

HttpResponse AnswerProbe(std::string_view path, const Probes& probes) {
  if (path == "/metrics") return {.body = probes.metrics()};
  if (path == "/livez") return Verdict(absl::OkStatus());
  if (path == "/readyz") return Verdict(probes.ready());
  if (path == "/trafficz") return Verdict(probes.deserves_traffic());
  return {.status = 404, .body = "Try /metrics, /livez, /readyz or /trafficz.\n"};
}

}  // namespace

Task<> ServeProbes(const Probes& probes, Socket& socket, const absl::Status& /*admission*/) {
  std::optional<Incoming> incoming = co_await ReadIncoming(socket, kProbePatience, kProbePatience);
  if (incoming) {
    HttpResponse response = AnswerProbe(incoming->request.path(), probes);
    response.AddHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    if (incoming->refusal) response = *incoming->refusal;
    incoming->keep_alive = false;
    co_await WriteResponse(socket, *incoming, response, kProbePatience);
  }
  co_await socket.Close(/*linger=*/incoming.has_value());
}

}  // namespace tictactoe::service
