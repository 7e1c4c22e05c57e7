#include "service/rpc/server.h"

#include <google/protobuf/stubs/logging.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include "service/api/rpcs.h"
#include "service/ops/log.h"
#include "service/rpc/adapter.h"

namespace tictactoe::service {
namespace {

// Only a stream whose reader has stalled, or a store that has, takes this long to finish.
constexpr std::chrono::seconds kShutdownGrace(2);

// Reflection's handlers are gRPC's own, so its calls are checked as they arrive.
class ReflectionGuard final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionGuard(const ApiKeys& keys) : keys_(keys) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* info) override {
    const bool reflection = info->method() != nullptr &&
                            std::string_view(info->method()).starts_with("/grpc.reflection.");
    return reflection ? new Check(keys_, *info->server_context()) : nullptr;
  }

 private:
  class Check final : public grpc::experimental::Interceptor {
   public:
    Check(const ApiKeys& keys, grpc::ServerContextBase& context) : keys_(keys), context_(context) {}

    void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
      if (batch->QueryInterceptionHookPoint(
              grpc::experimental::InterceptionHookPoints::POST_RECV_INITIAL_METADATA)) {
        if (const absl::Status status = keys_.Check(AuthorizationOf(context_)); !status.ok()) {
          grpc_call_cancel_with_status(context_.c_call(), GRPC_STATUS_UNAUTHENTICATED,
                                       std::string(status.message()).c_str(), nullptr);
        }
      }
      batch->Proceed();
    }

   private:
    const ApiKeys& keys_;
    grpc::ServerContextBase& context_;
  };

  const ApiKeys& keys_;
};

void AdoptLibraryLogs() {
  gpr_set_log_function([](gpr_log_func_args* entry) {
    Log(entry->severity == GPR_LOG_SEVERITY_ERROR ? Level::kWarning : Level::kDebug, "gRPC",
        {{"detail", entry->message}});
  });
  // These are about a caller's malformed request, which the caller is told of.
  google::protobuf::SetLogHandler(
      [](google::protobuf::LogLevel, const char*, int, const std::string& message) {
        Log(Level::kDebug, "protobuf", {{"detail", message}});
      });
}

}  // namespace

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Api& api, const Clock& clock,
                                                      const TransportOptions& options) {
  AdoptLibraryLogs();
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  std::unique_ptr<Server> server(new Server);
  grpc::ServerBuilder builder;
  ConfigureTransport(options, builder, server->port_);
  for (const google::protobuf::ServiceDescriptor* service : AllServices()) {
    server->services_.push_back(NewGrpcService(*service, api, clock));
    builder.RegisterService(server->services_.back().get());
  }
  if (!api.keys().empty()) {
    std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> guards;
    guards.push_back(std::make_unique<ReflectionGuard>(api.keys()));
    builder.experimental().SetInterceptorCreators(std::move(guards));
  }
  server->server_ = builder.BuildAndStart();
  if (!server->server_) return absl::UnavailableError("cannot listen on " + options.listen);
  server->SetServing(true);
  return server;
}

Server::~Server() {
  if (server_) server_->Shutdown(std::chrono::system_clock::now() + kShutdownGrace);
}

void Server::SetServing(bool serving) {
  grpc::HealthCheckServiceInterface& health = *server_->GetHealthCheckService();
  health.SetServingStatus("", serving);
  for (const google::protobuf::ServiceDescriptor* service : AllServices()) {
    health.SetServingStatus(std::string(service->full_name()), serving);
  }
}

}  // namespace tictactoe::service
