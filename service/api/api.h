// The one door to the service. It knows Protobuf, and no transport.
#pragma once

#include <deque>
#include <vector>

#include "service/api/callers.h"
#include "service/api/handler.h"
#include "service/api/shares.h"
#include "service/net/addresses.h"
#include "service/ops/metrics.h"

namespace tictactoe::service {

struct ApiOptions {
  std::optional<CallerList> callers;  // Without it, anyone may call.
  TrustedProxies proxies;
};

class Api {
 public:
  struct Method {
    const google::protobuf::MethodDescriptor* descriptor;
    Handler handler;
    Metrics::CallRecorder record;
  };
  using Services = std::vector<const google::protobuf::ServiceDescriptor*>;

  Api(const Clock& clock, Metrics& metrics, Shares& shares, ApiOptions options);

  // Offers the service of the proto file that these are for, before any call is served. Aborts if
  // that has an RPC with no handler.
  void AddService(const std::vector<Handler>& handlers);

  // A transport offers these, and can reach them only through Serve.
  const std::deque<Method>& methods() const { return methods_; }
  const Services& services() const { return services_; }

  // Runs one call: checks its key and its caller's limits, answers it, counts it and logs it. Sets
  // the call's caller and party, and its peer if that is a trusted proxy.
  Task<absl::Status> Serve(const Method& method, Call& call, Exchange& exchange);

  // For a transport's own calls, such as reflection, and for changing the list.
  Callers& callers() { return callers_; }
  const TrustedProxies& proxies() const { return proxies_; }

 private:
  FairShare& ShareFor(Use use) const;
  absl::Status NoPlaceFor(Use use) const;

  const Clock& clock_;
  Metrics& metrics_;
  Shares& shares_;
  const TrustedProxies proxies_;
  Callers callers_;
  std::deque<Method> methods_;
  Services services_;
};

}  // namespace tictactoe::service
