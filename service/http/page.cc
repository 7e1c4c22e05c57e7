#include "service/http/page.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "service/game/game_id.h"
#include "service/http/embedded.h"

namespace tictactoe::service {
namespace {

constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors ";

std::string MetaTag(const std::string& property, const std::string& content) {
  const std::string text = absl::StrReplaceAll(
      content, {{"&", "&amp;"}, {"\"", "&quot;"}, {"<", "&lt;"}, {">", "&gt;"}});
  return absl::StrCat("<meta property=\"", property, "\" content=\"", text, "\">");
}

// It names no player, so the store is not read, and the page waits for nothing.
std::string PreviewTags(const std::string& base_url, const GameId& id) {
  return MetaTag("og:type", "website") + MetaTag("og:title", "A game of tic-tac-toe") +
         MetaTag("og:url", base_url + "/?game=" + id.ToString()) +
         MetaTag("og:image", base_url + "/v1/picture?game_id=" + id.ToString()) +
         MetaTag("og:image:alt", "The game's board");
}

}  // namespace

BoardPage::BoardPage() {
  for (const auto& [path, content] : PageFiles()) {
    if (path == "/index.html") {
      document_ = content;
    } else {
      files_.try_emplace(std::string(path), path, std::string(content));
    }
  }
}

HttpResponse BoardPage::ServeDocument(const HttpRequest& request, const Origins& origins,
                                      bool previews) const {
  if (request.method != "GET" && request.method != "HEAD") return WrongMethod("GET, HEAD");
  const std::optional<GameId> game = GameId::Parse(request.parameter("game").value_or(""));
  const bool embedded = game && request.parameter("embed");
  std::string document = document_;
  if (game && previews) {
    document.insert(document.find("</head>"), PreviewTags(origins.BaseUrl(request), *game));
  }
  HttpResponse response;
  response.AddHeader("Content-Type", "text/html; charset=utf-8");
  response.AddHeader("Content-Security-Policy",
                     kPolicy + (embedded ? origins.FrameAncestors() : "'none'"));
  response.AddHeader("Referrer-Policy", "no-referrer");
  // A browser asks each time whether its copy is current, so that an upgrade shows at once.
  response.AddHeader("Cache-Control", "no-cache");
  if (!AnswerIfKnown(request, EtagOf(document), response)) response.body = std::move(document);
  return response;
}

const StaticFile* BoardPage::FindFile(std::string_view path) const {
  const auto file = files_.find(path);
  return file == files_.end() ? nullptr : &file->second;
}

}  // namespace tictactoe::service
