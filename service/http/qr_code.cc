#include "service/http/qr_code.h"

#include <qrencode.h>

#include <memory>

#include "service/game/refusal.h"

namespace tictactoe::service {

HttpResponse QrCodeResponse(const HttpRequest& request) {
  constexpr size_t kMaxLinkBytes = 512;
  if (request.method != "POST") return WrongMethod("POST");
  const std::string& link = request.body;
  if (link.empty() || link.size() > kMaxLinkBytes) {
    return RefusalResponse(InvalidField("request", "Send a link of 1 to 512 bytes."));
  }
  const std::unique_ptr<QRcode, decltype(&QRcode_free)> code(
      QRcode_encodeData(static_cast<int>(link.size()),
                        reinterpret_cast<const unsigned char*>(link.data()), 0, QR_ECLEVEL_L),
      QRcode_free);
  std::string rows;
  for (int i = 0; i < code->width * code->width; ++i) {
    rows += (code->data[i] & 1) != 0 ? '#' : '.';
    if ((i + 1) % code->width == 0) rows += '\n';
  }
  return {.headers = {{"Content-Type", "text/plain"}, {"Cache-Control", "no-store"}},
          .body = std::move(rows)};
}

}  // namespace tictactoe::service
