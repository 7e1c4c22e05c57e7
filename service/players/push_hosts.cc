#include "service/players/push_hosts.h"

#include <curl/curl.h>

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

constexpr size_t kMaxEndpointBytes = 2048;

// Empty if the URL has no such part.
std::string PartOf(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const std::unique_ptr<char, decltype(&curl_free)> owned(text, curl_free);
  return text == nullptr ? "" : absl::AsciiStrToLower(text);
}

// Read by the parser that will make the connection, so that the two cannot disagree about the host.
// Empty unless `text` is a plain http or https URL.
std::string OriginOfUrl(const std::string& text) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> url(curl_url(), curl_url_cleanup);
  if (!std::ranges::all_of(text, absl::ascii_isgraph)) return "";
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), CURLU_DISALLOW_USER) != CURLUE_OK)
    return "";
  const std::string scheme = PartOf(url.get(), CURLUPART_SCHEME);
  const std::string port = PartOf(url.get(), CURLUPART_PORT, CURLU_NO_DEFAULT_PORT);
  if (scheme != "https" && scheme != "http") return "";
  return absl::StrCat(scheme, "://", PartOf(url.get(), CURLUPART_HOST), port.empty() ? "" : ":",
                      port);
}

bool Covers(const std::string& entry, const std::string& origin) {
  if (!absl::StartsWith(entry, "*.")) return origin == entry || origin == "https://" + entry;
  return absl::StartsWith(origin, "https://") && absl::EndsWith(origin, entry.substr(1));
}

}  // namespace

PushHosts PushHosts::Usual() {
  PushHosts hosts;
  hosts.entries_ = {"fcm.googleapis.com", "*.push.services.mozilla.com", "*.push.apple.com",
                    "*.notify.windows.com"};
  return hosts;
}

absl::StatusOr<std::string> PushHosts::Check(const std::string& endpoint) const {
  if (endpoint.size() > kMaxEndpointBytes)
    return InvalidField("endpoint", "Give at most 2,048 bytes.");
  std::string origin = OriginOfUrl(endpoint);
  if (origin.empty())
    return InvalidField("endpoint", "Give the URL of the browser's subscription.");
  if (std::ranges::none_of(entries_, [&](const auto& entry) { return Covers(entry, origin); })) {
    return InvalidField("endpoint",
                        "It is at no push service that this server's --push_hosts names.");
  }
  return origin;
}

bool AbslParseFlag(absl::string_view text, PushHosts* hosts, std::string* error) {
  hosts->entries_.clear();
  for (const absl::string_view given : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::string entry = absl::AsciiStrToLower(absl::StripAsciiWhitespace(given));
    const std::string host = absl::StartsWith(entry, "*.") ? entry.substr(2) : entry;
    const std::string origin = absl::StrContains(entry, "://") ? entry : "https://" + host;
    if (OriginOfUrl(origin) != origin || absl::StrContains(origin, '*')) {
      *error = "give hosts such as push.example.org or *.example.org, or origins with no path";
      return false;
    }
    hosts->entries_.push_back(entry);
  }
  return true;
}

std::string AbslUnparseFlag(const PushHosts& hosts) { return absl::StrJoin(hosts.entries_, ","); }

}  // namespace tictactoe::service
