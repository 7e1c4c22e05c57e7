#include <google/protobuf/stubs/logging.h>

#include <cstdlib>

#include "service/game/decide.h"
#include "service/store/encoding.h"

// Whatever decodes is a game that can be replayed, judged and stored again.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using tictactoe::service::DecodeGame;
  const google::protobuf::LogSilencer quiet;
  const auto game = DecodeGame({reinterpret_cast<const char*>(data), size});
  if (!game.ok()) return 0;
  const std::string bytes = EncodeGame(**game);
  if (EncodeGame((*game)->At((*game)->version())) != bytes) std::abort();
  const auto again = DecodeGame(bytes);
  if (!again.ok() || EncodeGame(**again) != bytes) std::abort();
  Decide(**game, tictactoe::service::CheckClock{}, absl::Now()).answer.IgnoreError();
  return 0;
}
