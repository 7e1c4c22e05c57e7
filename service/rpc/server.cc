#include "service/rpc/server.h"

#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "clients/tls/tls_provider.h"
#include "proto/glue/library_logs.h"
#include "service/ops/log.h"
#include "service/rpc/adapter.h"
#include "service/rpc/reflection.h"
#include "service/rpc/wakeful_threads.h"

namespace tictactoe::service {
namespace {

using grpc::experimental::ExternalConnectionAcceptor;

// Only a stream whose reader has stalled, or a store that has, takes this long to finish.
constexpr std::chrono::seconds kShutdownGrace(2);

void LogForLibrary(bool is_error, const std::string& text) {
  Log(is_error ? Level::kWarning : Level::kDebug, "gRPC", {{"detail", text}});
}

std::shared_ptr<grpc::ServerCredentials> Credentials(const Certificates* certificates) {
  if (certificates == nullptr) return grpc::InsecureServerCredentials();
  grpc::experimental::TlsServerCredentialsOptions settings(NewProvider(certificates->files()));
  settings.watch_identity_key_cert_pairs();
  if (certificates->checks_clients()) {
    settings.watch_root_certs();
    settings.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(settings);
}

}  // namespace

struct Server::Parts {
  TransportOptions options;
  Sockets sockets;
  const Certificates* certificates;
  std::optional<bool> serving;
  Api::Services offered;
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<ExternalConnectionAcceptor> door;
  std::unique_ptr<grpc::Server> server;
  std::jthread waker;
  std::optional<Acceptor> acceptor;
};

Server::Server(TransportOptions options, Sockets sockets, const Certificates* certificates)
    : parts_(new Parts{std::move(options), std::move(sockets), certificates}) {}
Server::~Server() = default;

absl::Status Server::Start(Api& api, const Clock& clock, Metrics& metrics, ConnectionLimit& limit) {
  Parts& parts = *parts_;
  parts.offered = api.services();
  AdoptLibraryLogs(LogForLibrary);
  grpc::EnableDefaultHealthCheckService(true);
  grpc::ServerBuilder builder;
  ConfigureTransport(parts.options, builder);
  parts.door = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      Credentials(parts.certificates));
  for (const google::protobuf::ServiceDescriptor* service : api.services()) {
    parts.services.push_back(NewGrpcService(*service, api, clock));
  }
  parts.services.push_back(NewReflectionService(api));
  for (const auto& service : parts.services) builder.RegisterService(service.get());
  parts.server = builder.BuildAndStart();
  if (!parts.server) return absl::UnavailableError("gRPC did not start");
  parts.waker = KeepCallbackThreadsAwake();

  const auto hand_over = [&door = *parts.door](int listener, Descriptor connection) {
    ExternalConnectionAcceptor::NewConnectionParameters parameters = {listener,
                                                                      connection.Release()};
    door.HandleNewConnection(&parameters);
  };
  const auto refuse = [&metrics](Descriptor /*connection*/) { metrics.RecordRefusedConnection(); };
  parts.acceptor.emplace(std::move(parts.sockets), limit, Acceptor::Options{hand_over, refuse})
      .Start();
  return absl::OkStatus();
}

void Server::Stop() {
  parts_->acceptor.reset();
  parts_->waker = {};
  parts_->server->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
  parts_->server.reset();
  parts_->services.clear();
}

void Server::SetServing(bool serving) {
  if (std::exchange(parts_->serving, serving) == serving) return;
  grpc::HealthCheckServiceInterface& health = *parts_->server->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const google::protobuf::ServiceDescriptor* service : parts_->offered) {
    health.SetServingStatus(std::string(service->full_name()), serving);
  }
}

}  // namespace tictactoe::service
