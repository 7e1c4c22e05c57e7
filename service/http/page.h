// The browser board: its one document, and the files that it loads.
#pragma once

#include <map>

#include "service/http/origins.h"
#include "service/http/static_file.h"

namespace tictactoe::service {

// Any thread may call it.
class BoardPage {
 public:
  BoardPage();

  // With `previews`, a game's page names its picture for whoever unfurls the link.
  HttpResponse ServeDocument(const HttpRequest& request, const Origins& origins,
                             bool previews) const;
  // Null if there is none at that path.
  const StaticFile* FindFile(std::string_view path) const;

 private:
  std::string document_;
  std::map<std::string, StaticFile, std::less<>> files_;
};

}  // namespace tictactoe::service
