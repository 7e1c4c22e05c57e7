// A WebSocket client's bytes, for tests that must not behave as a library would.
#pragma once

#include <string>

namespace tictactoe::testing {

inline constexpr const char* kSocketUpgrade =
    "GET /v1/socket HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n";

// A text frame of under 64 KiB, with a mask of zeros.
inline std::string SocketFrame(const std::string& text) {
  std::string frame = "\x81";
  if (text.size() < 126) {
    frame += static_cast<char>(0x80 | text.size());
  } else {
    frame += {'\xFE', static_cast<char>(text.size() >> 8), static_cast<char>(text.size())};
  }
  return frame + std::string(4, '\0') + text;
}

}  // namespace tictactoe::testing
