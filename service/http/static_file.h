// A file that never changes while the server runs, with what lets a browser fetch it seldom and
// small.
#pragma once

#include <memory>
#include <mutex>

#include "service/http/messages.h"

namespace tictactoe::service {

// Any thread may call it.
class StaticFile {
 public:
  // The path gives the media type. One under /assets/ must be named after its content, since
  // browsers are told to keep it for ever.
  StaticFile(std::string_view path, std::string content);

  HttpResponse Serve(const HttpRequest& request) const;

 private:
  // Each is made when it is first asked for, so that the server starts at once.
  struct Encoding {
    std::once_flag once;
    std::string bytes;
  };

  std::string content_;
  std::string_view type_;
  bool immutable_;
  std::string etag_;
  std::shared_ptr<Encoding> brotli_ = std::make_shared<Encoding>();
  std::shared_ptr<Encoding> gzip_ = std::make_shared<Encoding>();
};

// A weak validator, which therefore serves every encoding of the content.
std::string EtagOf(std::string_view content);
// Adds the ETag, and makes the response a 304 if the request shows that it has that content.
bool AnswerIfKnown(const HttpRequest& request, const std::string& etag, HttpResponse& response);

}  // namespace tictactoe::service
