#include "service/rpc/server.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "proto/glue/library_logs.h"
#include "proto/glue/tls_files.h"
#include "service/api/rpcs.h"
#include "service/ops/log.h"
#include "service/rpc/acceptor.h"
#include "service/rpc/adapter.h"
#include "service/rpc/reflection.h"

namespace tictactoe::service {
namespace {

using grpc::experimental::ExternalConnectionAcceptor;

// Only a stream whose reader has stalled, or a store that has, takes this long to finish.
constexpr std::chrono::seconds kShutdownGrace(2);
constexpr std::chrono::seconds kTlsInterval(1);

void LogForLibrary(bool is_error, const std::string& text) {
  Log(is_error ? Level::kWarning : Level::kDebug, "gRPC", {{"detail", text}});
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const TransportOptions& options,
                                                     const std::optional<TlsFiles>& files) {
  if (!files) return grpc::InsecureServerCredentials();
  grpc::experimental::TlsServerCredentialsOptions settings(files->NewProvider());
  settings.watch_identity_key_cert_pairs();
  if (!options.tls_client_ca.empty()) {
    settings.watch_root_certs();
    settings.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(settings);
}

}  // namespace

struct Server::Parts {
  TransportOptions options;
  Sockets sockets;
  std::optional<TlsFiles> tls;
  SteadyTime next_tls_reading;
  absl::Status last_tls_reading;
  std::optional<bool> serving;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<ExternalConnectionAcceptor> door;
  std::unique_ptr<grpc::Server> server;
  std::optional<Acceptor> acceptor;
};

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::~Server() = default;

absl::StatusOr<std::unique_ptr<Server>> Server::Prepare(const TransportOptions& options) {
  auto parts = std::make_unique<Parts>();
  parts->options = options;
  absl::StatusOr<Sockets> sockets = Listen(options.listen, AnyAddress::kBothFamilies);
  if (!sockets.ok()) {
    return absl::UnavailableError("cannot listen on " + options.listen + ": " +
                                  std::string(sockets.status().message()));
  }
  parts->sockets = *std::move(sockets);

  if (!options.tls_cert.empty() || !options.tls_key.empty() || !options.tls_client_ca.empty()) {
    if (options.tls_cert.empty() || options.tls_key.empty()) {
      return absl::InvalidArgumentError("TLS needs both --tls_cert and --tls_key");
    }
    TlsFiles& files = parts->tls.emplace(options.tls_cert, options.tls_key, options.tls_client_ca);
    RETURN_IF_ERROR(files.Reread());
  }
  return std::unique_ptr<Server>(new Server(std::move(parts)));
}

absl::Status Server::Start(Api& api, const Clock& clock, Metrics& metrics) {
  Parts& parts = *parts_;
  AdoptLibraryLogs(LogForLibrary);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  ConfigureTransport(parts.options, builder);
  parts.door = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      Credentials(parts.options, parts.tls));
  for (const google::protobuf::ServiceDescriptor* service : AllServices()) {
    parts.services.push_back(NewGrpcService(*service, api, clock));
  }
  parts.services.push_back(NewReflectionService(api.keys()));
  for (const auto& service : parts.services) builder.RegisterService(service.get());
  parts.server = builder.BuildAndStart();
  if (!parts.server) return absl::UnavailableError("gRPC did not start");

  const auto hand_over = [&door = *parts.door](int listener, int connection) {
    ExternalConnectionAcceptor::NewConnectionParameters parameters = {listener, connection};
    door.HandleNewConnection(&parameters);
  };
  const Acceptor::Options options = {parts.options.max_connections, hand_over,
                                     std::bind_front(&Metrics::RecordRefusedConnection, &metrics)};
  parts.acceptor.emplace(std::move(parts.sockets), options).Start();
  return absl::OkStatus();
}

void Server::Stop() {
  parts_->acceptor.reset();
  parts_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  parts_->server.reset();
  parts_->services.clear();
}

int Server::port() const { return parts_->sockets.port; }

void Server::SetServing(bool serving) {
  if (std::exchange(parts_->serving, serving) == serving) return;
  grpc::HealthCheckServiceInterface& health = *parts_->server->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const google::protobuf::ServiceDescriptor* service : AllServices()) {
    health.SetServingStatus(std::string(service->full_name()), serving);
  }
}

void Server::RereadTlsFiles() {
  Parts& parts = *parts_;
  const SteadyTime now = std::chrono::steady_clock::now();
  if (!parts.tls || now < parts.next_tls_reading) return;
  parts.next_tls_reading = now + kTlsInterval;
  const absl::Status status = parts.tls->Reread();
  if (std::exchange(parts.last_tls_reading, status) == status || status.ok()) return;
  Log(Level::kWarning, "keeping the old TLS files", {{"cause", std::string(status.message())}});
}

}  // namespace tictactoe::service
