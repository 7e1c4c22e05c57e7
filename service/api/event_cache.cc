#include "service/api/event_cache.h"

#include "absl/hash/hash.h"
#include "service/api/convert.h"
#include "service/base/scratch_arena.h"

namespace tictactoe::service {
namespace {

size_t HashOfSeats(const Game& game) {
  if (!game.has_players()) return 0;
  return absl::HashOf(game.name(Mark::kX), game.player(Mark::kX).has_value(), game.name(Mark::kO),
                      game.player(Mark::kO).has_value());
}

}  // namespace

Bytes EventCache::Encode(const Game& newest, int version, Encoder encoder) {
  const Key key = {newest.id(), version, newest.events()[version - 1].time, HashOfSeats(newest)};
  Slot& slot = slots_[(key.id.bytes[1] + version) % slots_.size()];
  const MutexLock lock(slot.mutex);
  if (std::exchange(slot.key, key) != key) slot.encodings.clear();
  Bytes& bytes = slot.encodings[encoder];
  if (!bytes) bytes = EncodeVersion(newest, version, encoder);
  return bytes;
}

Bytes EncodeVersion(const Game& newest, int version, Encoder encoder) {
  ScratchArena scratch;
  auto& response = scratch.New<v1::WatchGameResponse>();
  if (version == newest.version()) {
    WriteGame(newest, *response.mutable_game());
  } else {
    WriteGame(newest.At(version), *response.mutable_game());
  }
  WriteEvent(newest, version, *response.mutable_event());
  return std::make_shared<const std::string>(encoder(response));
}

Bytes EncodeHeartbeat(int version, absl::Time now, Encoder encoder) {
  v1::WatchGameResponse response;
  response.mutable_heartbeat()->set_version(version);
  WriteTime(now, *response.mutable_heartbeat()->mutable_server_time());
  return std::make_shared<const std::string>(encoder(response));
}

}  // namespace tictactoe::service
