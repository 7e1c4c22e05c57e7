#include "service/http/origins.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "service/game/refusal.h"
#include "service/net/addresses.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {
namespace {

std::string LowerCase(std::string_view text) { return absl::AsciiStrToLower(std::string(text)); }

// "example.org:8080" from "http://example.org:8080/games". Empty if there is no scheme.
std::string_view AuthorityOf(std::string_view url) {
  const size_t separator = url.find("://");
  if (separator == std::string_view::npos) return {};
  url.remove_prefix(separator + 3);
  return url.substr(0, url.find('/'));
}

// As a browser sends it: in lower case, with no path and no default port.
std::string OriginOf(std::string_view url) {
  const bool secure = LowerCase(url).starts_with("https:");
  const std::string_view default_port = secure ? ":443" : ":80";
  std::string_view authority = AuthorityOf(url);
  if (authority.ends_with(default_port)) authority.remove_suffix(default_port.size());
  return (secure ? "https://" : "http://") + LowerCase(authority);
}

// A proxy may have rewritten Host. But a browser lets a page add a header only to requests for its
// own origin, or for one that has agreed to it, which we never do for this one.
bool IsOurOwn(std::string_view origin, const HttpRequest& request) {
  if (AuthorityOf(origin).empty()) return false;
  return AuthorityOf(origin) == request.header("host") ||
         origin == request.header("tictactoe-origin");
}

}  // namespace

absl::StatusOr<std::string> ReadUrl(std::string_view flag, std::string_view url) {
  url = Trim(url);
  const auto is_plain = [](char c) {
    return absl::ascii_isgraph(c) &&
           std::string_view("?#@\\\"<>;,").find(c) == std::string_view::npos;
  };
  const bool is_web =
      LowerCase(url).starts_with("http://") || LowerCase(url).starts_with("https://");
  if (!is_web || HostOf(AuthorityOf(url)).empty() || !std::ranges::all_of(url, is_plain)) {
    return absl::InvalidArgumentError(
        std::string(flag) +
        " takes a URL such as https://example.org, with no user, query or fragment");
  }
  return std::string(url.substr(0, url.find_last_not_of('/') + 1));
}

absl::StatusOr<Origins> Origins::Parse(const Options& options) {
  Origins origins;
  origins.public_url_ = options.public_url;
  origins.scheme_ = options.tls ? "https://" : "http://";
  if (!options.public_url.empty()) {
    origins.hosts_.insert(LowerCase(HostOf(AuthorityOf(options.public_url))));
    origins.origins_.insert(OriginOf(options.public_url));
  }
  for (const std::string& host : options.hosts) {
    if (host.find('/') != std::string::npos) {
      return absl::InvalidArgumentError(
          "--http_hosts takes names such as example.org, and not URLs");
    }
    origins.hosts_.insert(LowerCase(HostOf(Trim(host))));
  }
  for (const std::string& origin : options.origins) {
    if (origin == "*") {
      origins.origins_.insert(origin);
    } else {
      ASSIGN_OR_RETURN(const std::string url, ReadUrl("--http_origins", origin));
      origins.origins_.insert(OriginOf(url));
    }
  }
  return origins;
}

absl::Status Origins::CheckHost(const HttpRequest& request) const {
  // A browser always sends a Host, so a request without one is from no page.
  const std::string_view host = HostOf(request.header("host"));
  if (host.empty() || IpAddress::Parse(host) || hosts_.contains(LowerCase(host)))
    return absl::OkStatus();
  return Refuse(Reason::kBadOrigin,
                "This server does not answer to the name " + Quote(host) +
                    ". Its operator can add it with --public_url or --http_hosts.");
}

absl::Status Origins::CheckPage(const HttpRequest& request) const {
  const std::string_view origin = request.header("origin");
  if (origin.empty()) {
    // An image or a script on another page is fetched with no Origin.
    const std::string_view site = request.header("sec-fetch-site");
    const bool foreign = site == "cross-site" || site == "same-site";
    if (!foreign || request.header("sec-fetch-dest") == "document") return absl::OkStatus();
  } else if (IsNamed(origin) || IsOurOwn(origin, request)) {
    return absl::OkStatus();
  }
  return Refuse(Reason::kBadOrigin,
                "A page on another origin may not call this server. Its operator can allow it with "
                "--http_origins.");
}

std::string Origins::FrameAncestors() const {
  return origins_.empty() ? "'none'" : absl::StrJoin(origins_, " ");
}

std::string Origins::BaseUrl(const HttpRequest& request) const {
  if (!public_url_.empty()) return public_url_;
  return std::string(scheme_) + std::string(request.header("host"));
}

void Origins::AddCorsHeaders(const HttpRequest& request, HttpResponse& response) const {
  const std::string_view origin = request.header("origin");
  if (origin.empty() || !IsNamed(origin)) return;
  response.AddHeader("Access-Control-Allow-Origin", origins_.contains("*") ? "*" : origin);
  response.AddHeader("Access-Control-Expose-Headers", "Retry-After, Tictactoe-Reason");
  response.AddHeader("Vary", "Origin");
  if (request.method != "OPTIONS") return;
  response.AddHeader("Access-Control-Allow-Methods", "GET, POST");
  response.AddHeader("Access-Control-Allow-Headers",
                     "Authorization, Content-Type, Last-Event-ID, Prefer, Tictactoe-Seat-Token, "
                     "Traceparent, Tracestate, X-Request-ID");
  response.AddHeader("Access-Control-Max-Age", "600");
}

bool Origins::IsNamed(std::string_view origin) const {
  return origins_.contains(origin) || origins_.contains("*");
}

}  // namespace tictactoe::service
