// A blocking client over the generated stubs, which adds deadlines and safe retries.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"
#include "tictactoe/v1/lobby_service.pb.h"
#include "tictactoe/v1/player_service.pb.h"
#include "tictactoe/v1/puzzle_service.pb.h"
#include "tictactoe/v1/rating_service.pb.h"
#include "tictactoe/v1/tournament_service.pb.h"

namespace tictactoe::client {

struct Options {
  // Any gRPC target. Calls are spread over all the addresses that it resolves to.
  std::string server = "127.0.0.1:50051";
  std::string api_key;

  // Naming any of the files also turns TLS on. Each is read again when it changes.
  bool tls = false;
  std::string tls_ca;  // Empty trusts the system's authorities.
  std::string tls_cert;
  std::string tls_key;

  // The deadline of one attempt. An analysis with a `node_budget` cannot be hurried, and has ten
  // times this.
  absl::Duration attempt_time = absl::Seconds(10);
  // How long to go on retrying; and how long if no server has ever answered this client.
  absl::Duration patience = absl::Seconds(60);
  absl::Duration first_patience = absl::Seconds(60);

  // Hears the cause when the server is lost, and OK when it is back. Any calling thread may run it.
  std::function<void(const absl::Status&)> on_connection = [](const absl::Status&) {};
};

// A random string fit for any token or a request id.
std::string NewSecret();

// The server's reason for a refusal, such as "CELL_TAKEN"; empty for any other status.
std::string ReasonOf(const absl::Status& status);

// Whether a gRPC target, such as "127.0.0.1:50051", is on this machine beyond doubt.
bool IsLoopback(std::string_view server);

// Safe to share between threads. It repeats a call after any failure that is not the server's own
// refusal, and after a refusal that says how long to wait. Where a request lacks the field that
// makes it safe to repeat, the client fills it in; to survive a crash of your own as well, choose
// it and save it before the call.
class Client {
 public:
  explicit Client(Options options);
  ~Client();

  // A client on the same connection, whose calls with one answer end with CANCELLED after `stop`.
  // As after a missed deadline, such a call may or may not have taken effect.
  Client StoppedBy(std::stop_token stop) const;

  absl::StatusOr<v1::CreateGameResponse> CreateGame(v1::CreateGameRequest request);
  absl::StatusOr<v1::GetGameResponse> GetGame(const v1::GetGameRequest& request);
  absl::StatusOr<v1::MakeMoveResponse> MakeMove(v1::MakeMoveRequest request);
  absl::StatusOr<v1::JoinGameResponse> JoinGame(v1::JoinGameRequest request);
  absl::StatusOr<v1::ResignGameResponse> ResignGame(const v1::ResignGameRequest& request);
  absl::StatusOr<v1::ListGamesResponse> ListGames(const v1::ListGamesRequest& request);
  // OK also if the game is gone after an attempt whose answer was lost.
  absl::Status DeleteGame(const v1::DeleteGameRequest& request);
  absl::StatusOr<v1::MakeOfferResponse> MakeOffer(v1::MakeOfferRequest request);
  absl::StatusOr<v1::AnswerOfferResponse> AnswerOffer(const v1::AnswerOfferRequest& request);
  absl::StatusOr<v1::AbortGameResponse> AbortGame(const v1::AbortGameRequest& request);
  absl::StatusOr<v1::CreateRematchResponse> CreateRematch(const v1::CreateRematchRequest& request);
  absl::StatusOr<v1::EndGameResponse> EndGame(const v1::EndGameRequest& request);
  absl::StatusOr<v1::GetSecretsResponse> GetSecrets(const v1::GetSecretsRequest& request);
  absl::StatusOr<v1::GetSeatResponse> GetSeat(const v1::GetSeatRequest& request);
  absl::StatusOr<v1::ClaimWinResponse> ClaimWin(const v1::ClaimWinRequest& request);

  absl::StatusOr<v1::AnalyzePositionResponse> AnalyzePosition(
      const v1::AnalyzePositionRequest& request);
  absl::StatusOr<v1::DescribePositionResponse> DescribePosition(
      const v1::DescribePositionRequest& request);
  absl::StatusOr<v1::DrawBoardResponse> DrawBoard(const v1::DrawBoardRequest& request);

  absl::StatusOr<v1::CreatePlayerResponse> CreatePlayer(const v1::CreatePlayerRequest& request);
  absl::StatusOr<v1::GetPlayerResponse> GetPlayer(const v1::GetPlayerRequest& request);
  absl::StatusOr<v1::UpdatePlayerResponse> UpdatePlayer(const v1::UpdatePlayerRequest& request);
  // OK also if the player is gone after an attempt whose answer was lost.
  absl::Status DeletePlayer(const v1::DeletePlayerRequest& request);
  absl::StatusOr<v1::CreateLinkCodeResponse> CreateLinkCode(
      const v1::CreateLinkCodeRequest& request);
  absl::StatusOr<v1::RedeemLinkCodeResponse> RedeemLinkCode(
      const v1::RedeemLinkCodeRequest& request);
  absl::Status SignOut(const v1::SignOutRequest& request);
  absl::Status SetPushEndpoint(const v1::SetPushEndpointRequest& request);
  absl::StatusOr<v1::ListPlayersResponse> ListPlayers(const v1::ListPlayersRequest& request);

  absl::StatusOr<v1::GetRatingHistoryResponse> GetRatingHistory(
      const v1::GetRatingHistoryRequest& request);
  absl::StatusOr<v1::ListLevelsResponse> ListLevels(const v1::ListLevelsRequest& request);
  absl::Status ResetRating(const v1::ResetRatingRequest& request);

  absl::StatusOr<v1::CreateSeekResponse> CreateSeek(v1::CreateSeekRequest request);
  absl::StatusOr<v1::AcceptSeekResponse> AcceptSeek(const v1::AcceptSeekRequest& request);
  absl::StatusOr<v1::CancelSeekResponse> CancelSeek(const v1::CancelSeekRequest& request);

  // Choose and save the `owner_token` yourself: the response does not hold it.
  absl::StatusOr<v1::CreateTournamentResponse> CreateTournament(
      v1::CreateTournamentRequest request);
  absl::StatusOr<v1::JoinTournamentResponse> JoinTournament(
      const v1::JoinTournamentRequest& request);
  absl::StatusOr<v1::LeaveTournamentResponse> LeaveTournament(
      const v1::LeaveTournamentRequest& request);
  absl::StatusOr<v1::StartTournamentResponse> StartTournament(
      const v1::StartTournamentRequest& request);
  absl::StatusOr<v1::EndTournamentResponse> EndTournament(const v1::EndTournamentRequest& request);
  absl::StatusOr<v1::SetResultResponse> SetResult(const v1::SetResultRequest& request);
  absl::StatusOr<v1::GetTournamentResponse> GetTournament(const v1::GetTournamentRequest& request);
  absl::StatusOr<v1::ExportStandingsResponse> ExportStandings(
      const v1::ExportStandingsRequest& request);

  // Passes on each record once and in order, across broken streams.
  absl::Status ExportGames(v1::ExportGamesRequest request,
                           const std::function<void(const v1::ExportGamesResponse&)>& on_record,
                           const std::stop_token& stop = {});

  // Passes on how the player's games stand, again after each break, and no heartbeats. It returns
  // only after `stop`, with CANCELLED, or with a failure such as BAD_TOKEN.
  absl::Status WatchPlayer(const v1::WatchPlayerRequest& request,
                           const std::function<void(const v1::WatchPlayerResponse&)>& on_state,
                           const std::stop_token& stop = {});

  // The same, for a room and for a tournament.
  absl::Status WatchLobby(const v1::WatchLobbyRequest& request,
                          const std::function<void(const v1::WatchLobbyResponse&)>& on_state,
                          const std::stop_token& stop = {});
  absl::Status WatchTournament(
      const v1::WatchTournamentRequest& request,
      const std::function<void(const v1::WatchTournamentResponse&)>& on_state,
      const std::stop_token& stop = {});

  absl::StatusOr<v1::GetPuzzleResponse> GetPuzzle(const v1::GetPuzzleRequest& request);
  absl::StatusOr<v1::TryPuzzleResponse> TryPuzzle(const v1::TryPuzzleRequest& request);

  // Passes on each move's verdict once and in order, across broken streams.
  absl::Status ReviewGame(const v1::ReviewGameRequest& request,
                          const std::function<void(const v1::ReviewGameResponse&)>& on_move,
                          const std::stop_token& stop = {});

  // Passes on each version once and in order, across broken streams, and no heartbeats. Any
  // presence that was asked for comes too. Returns OK
  // after a finished game's last version, and CANCELLED after `stop`. If the server's store is
  // restored to before a version that was passed on, the reason is VERSION_AHEAD: watch again from
  // 0.
  absl::Status WatchGame(v1::WatchGameRequest request,
                         const std::function<void(const v1::WatchGameResponse&)>& on_version,
                         const std::stop_token& stop = {});

  // Passes on each message once and in order, across broken streams. Heartbeats come too, for their
  // cursors. It returns only after `stop`, with CANCELLED, or with a failure such as
  // CURSOR_EXPIRED.
  absl::Status WatchFeed(v1::WatchFeedRequest request,
                         const std::function<void(const v1::WatchFeedResponse&)>& on_message,
                         const std::stop_token& stop = {});

  // The game alone.
  absl::StatusOr<v1::Game> GetGame(const std::string& id);

 private:
  class Connection;
  std::shared_ptr<Connection> connection_;
  std::stop_token stop_;
};

}  // namespace tictactoe::client
