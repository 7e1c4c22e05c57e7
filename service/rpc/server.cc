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
constexpr absl::Duration kShutdownGrace = absl::Seconds(2);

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

// One gRPC server, which takes connections that were accepted elsewhere.
struct Instance {
  std::vector<std::unique_ptr<grpc::Service>> services;
  std::unique_ptr<ExternalConnectionAcceptor> door;
  std::unique_ptr<grpc::Server> server;  // Null if it did not start.
};

std::unique_ptr<Instance> StartInstance(const TransportOptions& options,
                                        const Certificates* certificates, Api& api,
                                        const Clock& clock) {
  auto instance = std::make_unique<Instance>();
  grpc::ServerBuilder builder;
  ConfigureTransport(options, builder);
  instance->door = builder.experimental().AddExternalConnectionAcceptor(
      grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
      Credentials(certificates));
  for (const google::protobuf::ServiceDescriptor* service : api.services()) {
    instance->services.push_back(NewGrpcService(*service, api, clock));
  }
  instance->services.push_back(NewReflectionService(api));
  for (const auto& service : instance->services) builder.RegisterService(service.get());
  instance->server = builder.BuildAndStart();
  return instance;
}

void SetHealth(const Instance& instance, const Api& api, bool serving) {
  grpc::HealthCheckServiceInterface& health = *instance.server->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const google::protobuf::ServiceDescriptor* service : api.services()) {
    health.SetServingStatus(std::string(service->full_name()), serving);
  }
}

// Sends each connection a GOAWAY, and returns when their calls have ended.
void ShutDown(const std::unique_ptr<Instance>& instance, absl::Duration patience) {
  instance->server->Shutdown(absl::ToChronoTime(absl::Now() + patience));
}

}  // namespace

struct Server::Parts {
  TransportOptions options;
  Sockets sockets;
  const Certificates* certificates;
  Api* api = nullptr;
  const Clock* clock = nullptr;
  std::optional<bool> serving;
  Mutex mutex;
  // The acceptor's thread reads it under the lock, and so it is replaced under the lock.
  std::unique_ptr<Instance> instance;
  std::jthread retirement;
  std::jthread waker;
  std::optional<Acceptor> acceptor;
};

Server::Server(TransportOptions options, Sockets sockets, const Certificates* certificates)
    : parts_(new Parts{std::move(options), std::move(sockets), certificates}) {}
Server::~Server() = default;

absl::Status Server::Start(Api& api, const Clock& clock, Metrics& metrics, ConnectionLimit& limit) {
  Parts& parts = *parts_;
  parts.api = &api;
  parts.clock = &clock;
  AdoptLibraryLogs(LogForLibrary);
  grpc::EnableDefaultHealthCheckService(true);
  parts.instance = StartInstance(parts.options, parts.certificates, api, clock);
  if (!parts.instance->server) return absl::UnavailableError("gRPC did not start");
  parts.waker = KeepCallbackThreadsAwake();

  const auto hand_over = [&parts](int listener, Descriptor connection) {
    ExternalConnectionAcceptor::NewConnectionParameters parameters = {listener,
                                                                      connection.Release()};
    const MutexLock lock(parts.mutex);
    parts.instance->door->HandleNewConnection(&parameters);
  };
  const auto refuse = [&metrics](Descriptor /*connection*/) { metrics.RecordRefusedConnection(); };
  parts.acceptor.emplace(std::move(parts.sockets), limit, Acceptor::Options{hand_over, refuse})
      .Start();
  return absl::OkStatus();
}

// gRPC can tell its connections to go only by shutting down, so a second instance serves meanwhile.
void Server::SendCallersAway(absl::Duration notice) {
  Parts& parts = *parts_;
  parts.options.max_connection_age = absl::Seconds(1);
  std::unique_ptr<Instance> other =
      StartInstance(parts.options, parts.certificates, *parts.api, *parts.clock);
  if (!other->server) return;
  SetHealth(*other, *parts.api, /*serving=*/false);
  {
    const MutexLock lock(parts.mutex);
    std::swap(parts.instance, other);
  }
  parts.retirement = std::jthread(ShutDown, std::move(other), notice + kShutdownGrace);
}

void Server::Stop() {
  parts_->acceptor.reset();
  parts_->waker = {};
  ShutDown(parts_->instance, kShutdownGrace);
  parts_->retirement = {};
  parts_->instance.reset();
}

void Server::SetServing(bool serving) {
  if (std::exchange(parts_->serving, serving) == serving) return;
  SetHealth(*parts_->instance, *parts_->api, serving);
}

}  // namespace tictactoe::service
