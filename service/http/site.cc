#include "service/http/site.h"

#include "absl/strings/match.h"
#include "service/game/refusal.h"
#include "service/http/openapi.h"
#include "service/http/qr_code.h"

namespace tictactoe::service {
namespace {

bool AsksForWebSocket(const HttpRequest& request) {
  return absl::EqualsIgnoreCase(std::string(request.header("upgrade")), "websocket");
}

HttpResponse UpgradeRequired() {
  HttpResponse response = RefusalResponse(
      Refuse(Reason::kBadHttpRequest,
             "This path is a WebSocket. A proxy must pass on the Upgrade and Connection headers."),
      426);
  response.AddHeader("Upgrade", "websocket");
  return response;
}

}  // namespace

Site::Site(Api& api, Origins origins)
    : callers_(api.callers()),
      origins_(std::move(origins)),
      routes_(RoutesOf(api)),
      openapi_("/openapi.json", WriteOpenApi(routes_)) {}

std::variant<HttpResponse, const Route*, Site::Upgrade> Site::Dispatch(
    const HttpRequest& request) const {
  if (const absl::Status host = origins_.CheckHost(request); !host.ok()) {
    return RefusalResponse(host);
  }
  const std::string_view path = request.path();
  const absl::Status page = origins_.CheckPage(request);
  std::string allowed;
  for (const Route& route : routes_) {
    if (!route.Match(path)) continue;
    if (!page.ok() && !route.gives_file()) return RefusalResponse(page);
    if (request.method == "OPTIONS") return HttpResponse{.status = 204};
    if (request.method == route.method || (request.method == "HEAD" && route.method == "GET")) {
      return &route;
    }
    if (!allowed.empty()) allowed += ", ";
    allowed += route.method == "GET" ? "GET, HEAD" : route.method;
  }
  if (!allowed.empty()) return WrongMethod(allowed);

  if (path == "/v1/socket") {
    if (!page.ok()) return RefusalResponse(page);
    if (request.method != "GET") return WrongMethod("GET");
    if (!AsksForWebSocket(request)) return UpgradeRequired();
    return Upgrade();
  }
  if (path == "/qr") return page.ok() ? QrCodeResponse(request) : RefusalResponse(page);
  if (path == "/openapi.json") return openapi_.Serve(request);
  if (path == "/") return page_.ServeDocument(request, origins_, callers_.AdmitsKeyless());
  if (const StaticFile* file = page_.FindFile(path)) return file->Serve(request);
  return RefusalResponse(
      Refuse(Reason::kNoSuchRoute, "Nothing is at this path. /openapi.json lists the routes."));
}

}  // namespace tictactoe::service
