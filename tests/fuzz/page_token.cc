#include <cstdlib>
#include <cstring>

#include "service/store/listings.h"

// The bytes are tried as a token, and as a key to make a token from.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tictactoe::service::ListKey;
  using tictactoe::service::ReadPageToken;
  const std::optional<ListKey> read = ReadPageToken({data, data + size});
  if (read && ReadPageToken(WritePageToken(*read)) != read) std::abort();
  if (ListKey key{}; size >= sizeof(key)) {
    std::memcpy(&key, data, sizeof(key));
    // No game is older than 1970, so such a key must be refused.
    const auto expected = key.created < 0 ? std::nullopt : std::optional(key);
    if (ReadPageToken(WritePageToken(key)) != expected) std::abort();
  }
  return 0;
}
