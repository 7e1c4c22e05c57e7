// A tournament to and from its stored bytes. Each part starts with a checksum, and decoding gives
// nothing if that fails.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "service/tournaments/tournament.h"

namespace tictactoe::service {

std::string EncodeHead(const TournamentHead& head);
std::string EncodeBody(const Tournament& tournament);
std::optional<TournamentHead> DecodeHead(std::string_view head);
std::optional<Tournament> DecodeTournament(std::string_view head, std::string_view body);

// 0 stands for a game that has not ended.
int EncodeOutcome(const GameOutcome& outcome);
GameOutcome DecodeOutcome(int64_t number);

}  // namespace tictactoe::service
