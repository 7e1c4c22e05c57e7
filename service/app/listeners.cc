#include "service/app/listeners.h"

#include "absl/strings/str_cat.h"
#include "service/http/probes.h"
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
  if (!flags_.metrics_listen.empty()) {
    ASSIGN_OR_RETURN(probe_sockets_, TakePort("for metrics ", flags_.metrics_listen));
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
  const std::string probe_address = WithPort(flags_.metrics_listen, probe_sockets_.port);

  auto grpc = std::make_unique<Server>(transport, std::move(grpc_sockets_), certificates_.get());
  RETURN_IF_ERROR(grpc->Start(core.api, clock, metrics, limit_));
  grpc_ = std::move(grpc);
  Refresh();
  if (!flags_.http_listen.empty()) OpenHttp(metrics);
  // Last, so that no probe says that the server is ready before it serves.
  if (!flags_.metrics_listen.empty()) OpenProbes(metrics);

  WarnIfExposed(flags_);
  if (probes_) Log(Level::kInfo, "metrics on " + probe_address);
  if (http_) Log(Level::kInfo, "http on " + http_address);
  Log(Level::kInfo, "listening on " + grpc_address);
  serving_ = true;
  return absl::OkStatus();
}

void Listeners::OpenHttp(Metrics& metrics) {
  // A proxy has ended its callers' TLS already. But it must not get round the check of clients.
  const bool checks_clients = certificates_ && certificates_->checks_clients();
  HttpContext context = {
      .api = core_->api,
      .site = Site(core_->api, flags_.origins),
      .clock = core_->background.clock(),
      .metrics = metrics,
      .max_idle = flags_.transport.max_connection_idle,
      .max_age = flags_.transport.max_connection_age,
      .excused_from_tls = checks_clients ? TrustedProxies() : flags_.core.api.proxies,
      .is_leaving = draining_};
  HttpServer::Options options = {
      .handler = std::bind_front(ServeSite, std::move(context)),
      // Half of the processors, since gRPC and the store need theirs. Like gRPC, at least two.
      .threads = std::clamp(std::thread::hardware_concurrency() / 2, 2U, 8U),
      .certificates = certificates_.get(),
      .on_refusal = [&metrics] { metrics.RecordRefusedConnection(); }};
  http_.emplace(std::move(http_sockets_), limit_, std::move(options));
}

void Listeners::OpenProbes(Metrics& metrics) {
  const auto verdict = [this](bool healthy) {
    if (draining_) return absl::UnavailableError("shutting down");
    if (healthy) return absl::OkStatus();
    return absl::UnavailableError(core_->store.context.last_failure().message());
  };
  const Probes probes = {
      .metrics = [&metrics] { return metrics.Scrape(); },
      .ready = [this, verdict] { return verdict(core_->health.store_is_up()); },
      .deserves_traffic = [this, verdict] { return verdict(core_->health.deserves_traffic()); }};
  probes_.emplace(std::move(probe_sockets_), probe_limit_,
                  HttpServer::Options{.handler = std::bind_front(ServeProbes, probes)});
}

void Listeners::Refresh() {
  if (certificates_) certificates_->Reread();
  grpc_->SetServing(core_->health.store_is_up());
}

void Listeners::Drain() {
  if (grpc_) grpc_->SetServing(false);
  if (grpc_ && flags_.drain_delay > absl::ZeroDuration())
    grpc_->SendCallersAway(flags_.drain_delay);
  draining_ = true;
  if (serving_) {
    Log(Level::kInfo, "shutting down");
    absl::SleepFor(flags_.drain_delay);
  }
  core_->WindDown();  // First, because each server waits for its open streams.
  if (http_) http_->Drain();
  if (grpc_) grpc_->Stop();
  http_.reset();
  probes_.reset();
}

}  // namespace tictactoe::service
