#include "service/http/static_file.h"

#include <brotli/encode.h>
#define ZLIB_CONST
#include <zlib.h>

#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace tictactoe::service {
namespace {

std::string_view MediaTypeOf(std::string_view path) {
  if (path.ends_with(".css")) return "text/css; charset=utf-8";
  if (path.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (path.ends_with(".json")) return "application/json";
  if (path.ends_with(".png")) return "image/png";
  if (path.ends_with(".svg")) return "image/svg+xml";
  return "text/plain; charset=utf-8";
}

std::string Brotli(const std::string& content) {
  // The two qualities above this take ten times as long, while other requests wait.
  constexpr int kQuality = 9;
  constexpr int kWindowBits = 18;
  size_t size = BrotliEncoderMaxCompressedSize(content.size());
  std::string bytes(size, '\0');
  BrotliEncoderCompress(kQuality, kWindowBits, BROTLI_MODE_TEXT, content.size(),
                        reinterpret_cast<const uint8_t*>(content.data()), &size,
                        reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes.substr(0, size);
}

std::string Gzip(const std::string& content) {
  constexpr int kWithGzipHeader = 16;
  z_stream stream = {};
  deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, MAX_MEM_LEVEL,
               Z_DEFAULT_STRATEGY);
  std::string bytes(deflateBound(&stream, content.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(content.data());
  stream.avail_in = content.size();
  stream.next_out = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_out = bytes.size();
  deflate(&stream, Z_FINISH);
  deflateEnd(&stream);
  return bytes.substr(0, stream.total_out);
}

bool Accepts(const HttpRequest& request, absl::string_view encoding) {
  const std::string header =
      absl::StrReplaceAll(std::string(request.header("accept-encoding")), {{" ", ""}});
  for (const absl::string_view entry : absl::StrSplit(header, ',')) {
    const std::pair<absl::string_view, absl::string_view> parts = absl::StrSplit(entry, ";q=");
    double weight = 0;
    if (parts.first == encoding) return !absl::SimpleAtod(parts.second, &weight) || weight > 0;
  }
  return false;
}

}  // namespace

StaticFile::StaticFile(std::string_view path, std::string content)
    : content_(std::move(content)),
      type_(MediaTypeOf(path)),
      immutable_(path.starts_with("/assets/")),
      etag_(EtagOf(content_)) {}

HttpResponse StaticFile::Serve(const HttpRequest& request) const {
  if (request.method != "GET" && request.method != "HEAD") return WrongMethod("GET, HEAD");
  HttpResponse response;
  response.AddHeader("Content-Type", type_);
  response.AddHeader("Cache-Control", immutable_ ? "max-age=31536000, immutable" : "no-cache");
  response.AddHeader("Content-Security-Policy", "default-src 'none'");
  response.AddHeader("Vary", "Accept-Encoding");
  if (AnswerIfKnown(request, etag_, response)) return response;

  response.file = content_;
  const bool brotli = Accepts(request, "br");
  if (type_ == "image/png" || (!brotli && !Accepts(request, "gzip"))) return response;
  Encoding& encoding = brotli ? *brotli_ : *gzip_;
  std::call_once(encoding.once,
                 [&] { encoding.bytes = brotli ? Brotli(content_) : Gzip(content_); });
  response.AddHeader("Content-Encoding", brotli ? "br" : "gzip");
  response.file = encoding.bytes;
  return response;
}

std::string EtagOf(std::string_view content) {
  return "W/\"" + std::to_string(std::hash<std::string_view>()(content)) + '"';
}

bool AnswerIfKnown(const HttpRequest& request, const std::string& etag, HttpResponse& response) {
  response.AddHeader("ETag", etag);
  const std::string_view known = request.header("if-none-match");
  const std::string_view quoted = std::string_view(etag).substr(etag.find('"'));
  if (known == "*" || known.find(quoted) != std::string_view::npos) response.status = 304;
  return response.status == 304;
}

}  // namespace tictactoe::service
