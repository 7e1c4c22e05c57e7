// TournamentService: each RPC from its request to the director, and back.
#pragma once

#include "service/app/core.h"
#include "service/tournaments/director.h"
#include "tictactoe/v1/tournament_service.pb.h"

namespace tictactoe::service {

class TournamentRpcs {
 public:
  TournamentRpcs(Core& core, Director& director) : core_(core), director_(director) {}

  std::vector<Handler> Handlers();

 private:
  using Done = Task<absl::Status>;

  Done CreateTournament(const Call&, const v1::CreateTournamentRequest&,
                        v1::CreateTournamentResponse&);
  Done JoinTournament(const Call&, const v1::JoinTournamentRequest&, v1::JoinTournamentResponse&);
  Done LeaveTournament(const Call&, const v1::LeaveTournamentRequest&,
                       v1::LeaveTournamentResponse&);
  Done StartTournament(const Call&, const v1::StartTournamentRequest&,
                       v1::StartTournamentResponse&);
  Done EndTournament(const Call&, const v1::EndTournamentRequest&, v1::EndTournamentResponse&);
  Done SetResult(const Call&, const v1::SetResultRequest&, v1::SetResultResponse&);
  Done GetTournament(const Call&, const v1::GetTournamentRequest&, v1::GetTournamentResponse&);
  Done WatchTournament(const Call&, const v1::WatchTournamentRequest&, Exchange&);
  Done ExportStandings(const Call&, const v1::ExportStandingsRequest&,
                       v1::ExportStandingsResponse&);

  // Applies an edit that only the organiser or an admin may make, and does what follows from it.
  template <typename Request, typename Response>
  Done Organise(const Call& call, const Request& request, const Director::Edit& edit,
                Response& response);
  Done Describe(const Call& call, const GameId& id, v1::Tournament& out);
  absl::StatusOr<SharedStates::State> Look(const GameId& id, bool boards, SqlConnection& sql) const;

  Core& core_;
  Director& director_;
};

}  // namespace tictactoe::service
