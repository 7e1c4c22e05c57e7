// What every RPC shares: the key check on the way in; metrics, log and status on the way out.
#pragma once

#include <grpcpp/server_context.h>
#include <grpcpp/support/server_callback.h>

#include <chrono>
#include <string>

#include "service/ops/metrics.h"
#include "service/rpc/api_keys.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

absl::Status CheckKey(const ApiKeys& keys, const grpc::ServerContextBase& context);

// The last moment at which an answer can still beat the call's deadline, at most `longest` from
// now.
SteadyTime AnswerBy(const grpc::ServerContextBase& context, std::chrono::milliseconds longest);

class Method {
 public:
  // A unary call in flight. Finish must be called once, from any thread.
  struct Call {
    const Method* method;
    grpc::ServerUnaryReactor* reactor;
    SteadyTime start = std::chrono::steady_clock::now();

    void Finish(const absl::Status& status) const { reactor->Finish(method->End(status, start)); }
  };

  Method(const std::string& name, const ApiKeys& keys, Metrics& metrics)
      : name_(name), keys_(keys), record_(metrics.ForMethod(name)) {}

  absl::Status Admit(const grpc::ServerContextBase& context) const {
    return CheckKey(keys_, context);
  }

  // Accounts for a call, and gives its status with the ErrorInfo. No other code makes a
  // grpc::Status.
  grpc::Status End(const absl::Status& status, SteadyTime start) const;

  // `begin` takes a Call, and either returns a refusal or returns OK and sees that the call
  // finishes.
  template <typename Begin>
  grpc::ServerUnaryReactor* Serve(grpc::CallbackServerContext* context, Begin begin,
                                  grpc::ServerUnaryReactor* reactor = nullptr) const {
    const Call call = {this, reactor ? reactor : context->DefaultReactor()};
    absl::Status status = Admit(*context);
    if (status.ok()) status = begin(call);
    if (!status.ok()) call.Finish(status);
    return call.reactor;
  }

 private:
  const std::string name_;
  const ApiKeys& keys_;
  const Metrics::CallRecorder record_;
};

}  // namespace tictactoe::service
