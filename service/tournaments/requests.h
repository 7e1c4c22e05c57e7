// Reads what an organiser asks for. It refuses with INVALID_FIELD.
#pragma once

#include "service/tournaments/tournament.h"
#include "tictactoe/v1/tournament_service.pb.h"

namespace tictactoe::service {

// Fills in the defaults.
absl::StatusOr<TournamentTerms> ReadTournamentTerms(const v1::CreateTournamentRequest& request,
                                                    absl::Time now);

}  // namespace tictactoe::service
