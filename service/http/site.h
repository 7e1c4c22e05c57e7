// Decides what each request is for: a file, an RPC, or a refusal.
#pragma once

#include <map>
#include <variant>

#include "service/http/origins.h"
#include "service/http/routes.h"

namespace tictactoe::service {

// Any thread may call it.
class Site {
 public:
  Site(const Api& api, Origins origins);

  // The whole answer, or the route of the RPC that is to give it.
  std::variant<HttpResponse, const Route*> Dispatch(const HttpRequest& request) const;
  const Origins& origins() const { return origins_; }

 private:
  struct File {
    std::string content;
    std::string_view type;
    std::string etag;
  };

  void AddFile(std::string_view path, std::string_view content);
  static HttpResponse Serve(const File& file, const HttpRequest& request);

  const Origins origins_;
  const std::vector<Route> routes_;
  std::map<std::string, File, std::less<>> files_;
};

}  // namespace tictactoe::service
