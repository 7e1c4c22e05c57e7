#include "service/app/listeners.h"

#include "absl/strings/str_cat.h"
#include "service/http/server.h"
#include "service/net/probes.h"
#include "service/ops/log.h"
#include "service/rpc/server.h"

namespace tictactoe::service {
namespace {

std::string WithPort(const std::string& address, int port) {
  return absl::StrCat(address.substr(0, address.rfind(':') + 1), port);
}

absl::StatusOr<Sockets> TakePort(const std::string& purpose, const std::string& address) {
  absl::StatusOr<Sockets> sockets = Listen(address);
  if (sockets.ok()) return sockets;
  return absl::UnavailableError(
      absl::StrCat("cannot listen ", purpose, "on ", address, ": ", sockets.status().message()));
}

void WarnIfExposed(const Flags& flags) {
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

Listeners::Listeners(const Flags& flags) : flags_(flags), limit_(flags.transport.max_connections) {}
Listeners::~Listeners() = default;

absl::Status Listeners::Prepare() {
  const TransportOptions& transport = flags_.transport;
  ASSIGN_OR_RETURN(grpc_sockets_, TakePort("", transport.listen));
  if (!flags_.http_listen.empty()) {
    ASSIGN_OR_RETURN(http_sockets_, TakePort("for HTTP ", flags_.http_listen));
  }
  ASSIGN_OR_RETURN(certificates_, Certificates::Load(transport.tls_cert, transport.tls_key,
                                                     transport.tls_client_ca));
  return absl::OkStatus();
}

absl::Status Listeners::Open(Core& core, Metrics& metrics) {
  core_ = &core;
  const Clock& clock = core.background.clock();
  const TransportOptions& transport = flags_.transport;
  const std::string grpc_address = WithPort(transport.listen, grpc_sockets_.port);
  const std::string http_address = WithPort(flags_.http_listen, http_sockets_.port);

  auto grpc = std::make_unique<Server>(transport, std::move(grpc_sockets_), certificates_.get());
  RETURN_IF_ERROR(grpc->Start(core.api, clock, metrics, limit_));
  grpc_ = std::move(grpc);
  Refresh();
  if (!flags_.http_listen.empty()) {
    site_ = std::make_unique<Site>(core.api, flags_.origins);
    const HttpConnection::Context context = {.api = core.api,
                                             .site = *site_,
                                             .clock = clock,
                                             .metrics = metrics,
                                             .max_idle = transport.max_connection_idle,
                                             .max_age = transport.max_connection_age};
    http_ = std::make_unique<HttpServer>(context, certificates_.get(), limit_);
    http_->Start(std::move(http_sockets_));
  }
  // Last, so that no probe says that the server is ready before it serves.
  if (!flags_.metrics_listen.empty()) RETURN_IF_ERROR(OpenProbes(metrics));

  WarnIfExposed(flags_);
  if (probes_) Log(Level::kInfo, "metrics on " + WithPort(flags_.metrics_listen, probes_->port()));
  if (http_) Log(Level::kInfo, "http on " + http_address);
  Log(Level::kInfo, "listening on " + grpc_address);
  serving_ = true;
  return absl::OkStatus();
}

absl::Status Listeners::OpenProbes(Metrics& metrics) {
  const auto verdict = [this](bool healthy) {
    if (draining_) return absl::UnavailableError("shutting down");
    if (healthy) return absl::OkStatus();
    return absl::UnavailableError(core_->store.context.last_failure().message());
  };
  const Probes::Sources sources = {
      .metrics = [this, &metrics] { return metrics.Scrape(core_->ReadGauges()); },
      .ready = [this, verdict] { return verdict(core_->health.store_is_up()); },
      .deserves_traffic = [this, verdict] { return verdict(core_->health.deserves_traffic()); }};
  ASSIGN_OR_RETURN(probes_, Probes::Start(flags_.metrics_listen, sources));
  return absl::OkStatus();
}

void Listeners::Refresh() {
  if (certificates_) certificates_->Reread();
  grpc_->SetServing(core_->health.store_is_up());
}

void Listeners::Drain() {
  draining_ = true;
  if (grpc_) grpc_->SetServing(false);
  if (serving_) {
    Log(Level::kInfo, "shutting down");
    absl::SleepFor(flags_.drain_delay);
  }
  core_->WindDown();  // First, because each server waits for its open streams.
  if (http_) http_->Drain();
  if (grpc_) grpc_->Stop();
  if (http_) http_->Stop();
  probes_.reset();
}

}  // namespace tictactoe::service
