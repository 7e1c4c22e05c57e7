#include "service/http/site.h"

#include "service/game/refusal.h"
#include "service/http/embedded.h"
#include "service/http/openapi.h"

namespace tictactoe::service {
namespace {

constexpr std::string_view kContentSecurityPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

std::string_view MediaTypeOf(std::string_view path) {
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".json")) return "application/json";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "text/html; charset=utf-8";
}

HttpResponse WrongMethod(std::string_view allowed) {
  const std::string message = "This path takes only " + std::string(allowed) + ".";
  HttpResponse response = RefusalResponse(Refuse(Reason::kBadHttpRequest, message), 405);
  response.AddHeader("Allow", allowed);
  return response;
}

}  // namespace

Site::Site(const Api& api, Origins origins) : origins_(std::move(origins)), routes_(RoutesOf(api)) {
  for (const auto& [path, content] : PageFiles())
    AddFile(path == "/index.html" ? "/" : path, content);
  AddFile("/openapi.json", WriteOpenApi(routes_));
}

void Site::AddFile(std::string_view path, std::string_view content) {
  const std::string etag = '"' + std::to_string(std::hash<std::string_view>()(content)) + '"';
  files_.emplace(path, File{std::string(content), MediaTypeOf(path), etag});
}

std::variant<HttpResponse, const Route*> Site::Dispatch(const HttpRequest& request) const {
  if (const absl::Status host = origins_.CheckHost(request); !host.ok())
    return RefusalResponse(host);
  const std::string_view path = request.path();
  std::string allowed;
  for (const Route& route : routes_) {
    if (!route.Match(path)) continue;
    if (const absl::Status page = origins_.CheckPage(request); !page.ok())
      return RefusalResponse(page);
    if (request.method == "OPTIONS") return HttpResponse{.status = 204};
    if (request.method == route.method || (request.method == "HEAD" && route.method == "GET")) {
      return &route;
    }
    if (!allowed.empty()) allowed += ", ";
    allowed += route.method == "GET" ? "GET, HEAD" : route.method;
  }
  if (!allowed.empty()) return WrongMethod(allowed);
  if (const auto file = files_.find(path); file != files_.end())
    return Serve(file->second, request);
  return RefusalResponse(
      Refuse(Reason::kNoSuchRoute, "Nothing is at this path. /openapi.json lists the routes."));
}

HttpResponse Site::Serve(const File& file, const HttpRequest& request) {
  if (request.method != "GET" && request.method != "HEAD") return WrongMethod("GET, HEAD");
  HttpResponse response;
  response.AddHeader("Content-Type", file.type);
  response.AddHeader("Content-Security-Policy", kContentSecurityPolicy);
  response.AddHeader("Referrer-Policy", "no-referrer");
  // A browser asks each time whether its copy is current, so that an upgrade shows at once.
  response.AddHeader("Cache-Control", "no-cache");
  response.AddHeader("ETag", file.etag);
  const std::string_view known = request.header("if-none-match");
  if (known == "*" || known.find(file.etag) != std::string_view::npos) {
    response.status = 304;
  } else {
    response.file = file.content;
  }
  return response;
}

}  // namespace tictactoe::service
