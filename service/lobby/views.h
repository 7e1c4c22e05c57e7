// What callers are shown of seeks and rooms. Each of these runs on a connection's thread.
#pragma once

#include "service/lobby/tables.h"
#include "service/store/retention.h"

namespace tictactoe::service {

using SeekList = google::protobuf::RepeatedPtrField<v1::Seek>;

// Leaves out those whose player is being erased.
absl::Status WriteSeeks(SqlConnection& sql, const Directory& directory, std::span<const Seek> seeks,
                        SeekList& out);

// A player's own, and the challenges to them.
absl::Status WriteSeeksOf(SqlConnection& sql, const Directory& directory, const PlayerId& player,
                          absl::Time now, SeekList& out);

absl::Status WriteLobby(SqlConnection& sql, const Directory& directory, const Retention& retention,
                        const GameId& room, v1::WatchLobbyResponse& out);

}  // namespace tictactoe::service
