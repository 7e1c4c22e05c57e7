#include <cstdlib>
#include <cstring>

#include "service/store/listing.h"

// The bytes are tried as a token, and as a key to make a token from.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tictactoe::service::ListKey;
  using tictactoe::service::ReadPageToken;
  const std::optional<ListKey> read = ReadPageToken({data, data + size});
  if (read && ReadPageToken(WritePageToken(*read)) != read) std::abort();
  if (ListKey key{}; size >= sizeof(key)) {
    std::memcpy(&key, data, sizeof(key));
    if (ReadPageToken(WritePageToken(key)) != key) std::abort();
  }
  return 0;
}
