// Which names the server answers to, and which pages may call it. Any page that a person visits can
// send requests to their own machine, and can point a name of its own at that machine.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "service/http/messages.h"

namespace tictactoe::service {

// An http or https URL without the slash at its end. `flag` names it in an error.
absl::StatusOr<std::string> ReadUrl(std::string_view flag, std::string_view url);

class Origins {
 public:
  struct Options {
    std::string public_url;            // From ReadUrl, or empty.
    std::vector<std::string> hosts;    // Each a name, with or without a port, which is ignored.
    std::vector<std::string> origins;  // Each a URL, or "*" for all.
    bool tls = false;
  };

  static absl::StatusOr<Origins> Parse(const Options& options);

  // An IP address, localhost and the names given pass. Others get BAD_ORIGIN.
  absl::Status CheckHost(const HttpRequest& request) const;
  // Our own page, those given, and callers that are no page pass. Others get BAD_ORIGIN.
  absl::Status CheckPage(const HttpRequest& request) const;
  // The sources of a Content-Security-Policy for the pages that may frame the bare board.
  std::string FrameAncestors() const;
  // Where others reach this server, with no slash at the end. It may hold any character.
  std::string BaseUrl(const HttpRequest& request) const;
  // Lets a page on one of the origins given read the response.
  void AddCorsHeaders(const HttpRequest& request, HttpResponse& response) const;

 private:
  bool IsNamed(std::string_view origin) const;

  std::set<std::string> hosts_ = {"localhost"};
  std::set<std::string, std::less<>> origins_;
  std::string public_url_;
  std::string_view scheme_;
};

}  // namespace tictactoe::service
