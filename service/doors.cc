#include "service/doors.h"

#include "absl/strings/str_cat.h"
#include "service/http/server.h"
#include "service/ops/log.h"
#include "service/ops/probes.h"
#include "service/rpc/server.h"

namespace tictactoe::service {
namespace {

std::string WithPort(const std::string& address, int port) {
  return absl::StrCat(address.substr(0, address.rfind(':') + 1), port);
}

absl::StatusOr<Sockets> TakePort(const std::string& purpose, const std::string& address) {
  absl::StatusOr<Sockets> sockets = Listen(address, AnyAddress::kBothFamilies);
  if (sockets.ok()) return sockets;
  return absl::UnavailableError(
      absl::StrCat("cannot listen ", purpose, "on ", address, ": ", sockets.status().message()));
}

void WarnOfOpenDoors(const Flags& flags) {
  const bool http_is_local = flags.http_listen.empty() || IsLoopback(flags.http_listen);
  if (IsLoopback(flags.transport.listen) && http_is_local) return;
  if (flags.caller_files.empty()) {
    Log(Level::kWarning,
        "no --api_key_file or --callers_file is set, and the address reaches beyond this machine");
  }
  if (flags.transport.tls_cert.empty()) {
    Log(Level::kWarning, "no --tls_cert is set, so keys and tokens cross the network in the clear");
  }
}

}  // namespace

absl::StatusOr<Doors> Doors::Prepare(const Flags& flags) {
  const TransportOptions& transport = flags.transport;
  Doors doors;
  ASSIGN_OR_RETURN(doors.grpc_sockets_, TakePort("", transport.listen));
  if (!flags.http_listen.empty()) {
    ASSIGN_OR_RETURN(doors.http_sockets_, TakePort("for HTTP ", flags.http_listen));
  }
  ASSIGN_OR_RETURN(doors.certificates_, Certificates::Load(transport.tls_cert, transport.tls_key,
                                                           transport.tls_client_ca));
  return doors;
}

absl::Status Doors::Serve(const Flags& flags, Core& core, Metrics& metrics,
                          const sigset_t& signals) {
  const Clock& clock = core.background.clock();
  const std::string grpc_address = WithPort(flags.transport.listen, grpc_sockets_.port);
  const std::string http_address = WithPort(flags.http_listen, http_sockets_.port);

  // 1. Open. "listening on" comes last, so that whoever waits for it finds every door open.
  std::atomic<bool> draining = false;
  std::unique_ptr<Probes> probes;
  if (!flags.metrics_listen.empty()) {
    const Probes::Sources sources = {
        .metrics = [&] { return metrics.Scrape(core.ReadGauges()); },
        .ready = [&] { return !draining && core.StoreIsUp(); },
        .deserves_traffic = [&] { return !draining && core.DeservesTraffic(); }};
    ASSIGN_OR_RETURN(probes, Probes::Start(flags.metrics_listen, sources));
  }
  ConnectionLimit limit(flags.transport.max_connections);
  Server grpc(flags.transport, std::move(grpc_sockets_), certificates_.get());
  RETURN_IF_ERROR(grpc.Start(core.api, clock, metrics, limit));
  grpc.SetServing(core.StoreIsUp());
  std::optional<Site> site;
  std::optional<HttpServer> http;
  if (!flags.http_listen.empty()) {
    const HttpConnection::Context context = {
        core.api, site.emplace(flags.origins),         clock,
        metrics,  flags.transport.max_connection_idle, flags.transport.max_connection_age};
    http.emplace(context, certificates_.get(), limit).Start(std::move(http_sockets_));
  }
  WarnOfOpenDoors(flags);
  if (probes) Log(Level::kInfo, "metrics on " + WithPort(flags.metrics_listen, probes->port()));
  if (http) Log(Level::kInfo, "http on " + http_address);
  Log(Level::kInfo, "listening on " + grpc_address);

  // 2. Keep the keys, the certificates and the health current.
  constexpr timespec kGlance = {.tv_sec = 0, .tv_nsec = 100'000'000};
  CallerFiles caller_files = flags.caller_files;
  for (int signal = 0; signal != SIGTERM && signal != SIGINT;) {
    signal = sigtimedwait(&signals, nullptr, &kGlance);
    caller_files.Reread(/*forced=*/signal == SIGHUP, core.api.callers(), metrics);
    if (certificates_) certificates_->Reread();
    grpc.SetServing(core.StoreIsUp());
  }

  // 3. Drain.
  Log(Level::kInfo, "shutting down");
  draining = true;
  grpc.SetServing(false);
  absl::SleepFor(flags.drain_delay);
  core.WindDown();  // First, because each server waits for its open streams.
  if (http) http->Drain();
  grpc.Stop();
  if (http) http->Stop();
  return absl::OkStatus();
}

}  // namespace tictactoe::service
