// Makes HTTP requests side by side, on a thread of their own, so that one which hangs holds up
// nothing else.
#pragma once

#include <curl/curl.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "service/base/call.h"
#include "service/base/loop.h"
#include "service/base/task.h"

namespace tictactoe::service {

class Poster {
 public:
  struct Answer {
    int64_t status = 0;   // 0 if none came.
    std::string problem;  // Why none came.
  };

  explicit Poster(Loop& loop);

  // Posts an empty body, and follows no redirect. Gives up after five seconds, or when the call is
  // stopped.
  Task<Answer> Post(const Call& call, const std::string& url,
                    const std::vector<std::string>& headers);

 private:
  struct Transfer {
    const Call& call;
    CURLcode result = CURLE_ABORTED_BY_CALLBACK;
    Rendezvous end = {};
  };

  // Posts itself to the loop again for as long as there are transfers.
  void Pump();

  Loop& loop_;
  const std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_;
  std::map<CURL*, Transfer*> transfers_;
};

}  // namespace tictactoe::service
