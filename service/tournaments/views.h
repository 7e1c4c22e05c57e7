// What callers are shown of tournaments.
#pragma once

#include "service/store/retention.h"
#include "service/tournaments/tables.h"

namespace tictactoe::service {

// Without standings or pairings.
void WriteHead(const TournamentHead& head, v1::Tournament& out);

// These two run on a connection's thread.
absl::Status WriteTournament(SqlConnection& sql, const Directory& directory,
                             const StoredTournament& stored, v1::Tournament& out);
absl::Status WriteBoards(SqlConnection& sql, const Retention& retention,
                         const StoredTournament& stored,
                         google::protobuf::RepeatedPtrField<v1::Game>& out);

std::string StandingsAsCsv(const v1::Tournament& tournament);

}  // namespace tictactoe::service
