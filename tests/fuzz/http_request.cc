#include <cstdlib>
#include <sstream>

#include "service/app/feature.h"
#include "service/http/site.h"
#include "tests/service/replica.h"

namespace service = tictactoe::service;

static service::Site NewSite(service::Core& core) {
  for (const service::Feature& feature : service::Features()) feature.attach(core);
  return {core.api, *service::Origins::Parse(
                        {.public_url = "https://a.example", .origins = {"http://b.example"}})};
}

// The first line is a method and a target, the next ones are headers' values, and the rest is a
// body. Whatever the answer is, it must be one response, with its body as one line.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const service::Clock clock;
  static service::Metrics metrics;
  static service::Replica replica(clock, service::OpenStore("memory"), metrics, {});
  static const service::Site site = NewSite(replica.core);
  static const service::TrustedProxies proxies = *service::TrustedProxies::Parse({"10.0.0.0/8"});

  std::istringstream input(std::string(data, data + size));
  service::HttpRequest request;
  std::getline(input, request.method, ' ');
  std::getline(input, request.target);
  for (const char* name : {"last-event-id", "host", "origin", "x-forwarded-for"}) {
    std::getline(input, request.headers[name]);
  }
  request.body.assign(std::istreambuf_iterator<char>(input), {});

  const std::string peer = proxies.Resolve("10.0.0.1", request.header("x-forwarded-for"));
  if (!service::IpAddress::Parse(peer)) std::abort();

  const auto dispatched = site.Dispatch(request);
  const auto* route = std::get_if<const service::Route*>(&dispatched);
  if (route == nullptr) return 0;
  const std::unique_ptr<google::protobuf::Message> message(
      google::protobuf::MessageFactory::generated_factory()
          ->GetPrototype((*route)->rpc->input_type())
          ->New());
  const absl::Status read = ReadRpcRequest(**route, request, *message);
  if (read.ok()) {
    // What is taken must be something that gRPC could have carried.
    if (!message->ParseFromString(message->SerializeAsString())) std::abort();
    return 0;
  }
  const service::HttpResponse refusal = service::RefusalResponse(read);
  if (refusal.status != 400 || refusal.body.find('\n') != refusal.body.size() - 1) std::abort();
  return 0;
}
