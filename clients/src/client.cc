#include "tictactoe/client/client.h"

#include <unistd.h>

#include "absl/strings/escaping.h"
#include "clients/src/connection.h"

namespace tictactoe::client {
namespace {

template <typename Response>
auto WithoutHeartbeats(const std::function<void(const Response&)>& on_state) {
  return [&on_state](const Response& message) {
    if (!message.has_heartbeat()) on_state(message);
  };
}

}  // namespace

std::string NewSecret() {
  std::string bytes(16, '\0');
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    std::abort();  // A guessable secret would be worse.
  }
  return absl::BytesToHexString(bytes);
}

Client::Client(Options options) : connection_(std::make_shared<Connection>(std::move(options))) {}
Client::~Client() = default;

Client Client::StoppedBy(std::stop_token stop) const {
  Client client = *this;
  client.stop_ = std::move(stop);
  return client;
}

absl::StatusOr<v1::CreateGameResponse> Client::CreateGame(v1::CreateGameRequest request) {
  if (request.owner_token().empty()) request.set_owner_token(NewSecret());
  if (request.request_id().empty()) request.set_request_id(NewSecret());
  return connection_->Call(&v1::GameService::Stub::CreateGame, request, stop_);
}

absl::StatusOr<v1::GetGameResponse> Client::GetGame(const v1::GetGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::GetGame, request, stop_);
}

absl::StatusOr<v1::Game> Client::GetGame(const std::string& id) {
  v1::GetGameRequest request;
  request.set_game_id(id);
  ASSIGN_OR_RETURN(const v1::GetGameResponse response, GetGame(request));
  return response.game();
}

absl::StatusOr<v1::MakeMoveResponse> Client::MakeMove(v1::MakeMoveRequest request) {
  if (request.move_number() == 0) {
    ASSIGN_OR_RETURN(const v1::Game game, GetGame(request.game_id()));
    request.set_move_number(game.next_move_number());
  }
  return connection_->Call(&v1::GameService::Stub::MakeMove, request, stop_);
}

absl::StatusOr<v1::JoinGameResponse> Client::JoinGame(v1::JoinGameRequest request) {
  if (request.seat_token().empty() && request.player_token().empty())
    request.set_seat_token(NewSecret());
  return connection_->Call(&v1::GameService::Stub::JoinGame, request, stop_);
}

absl::StatusOr<v1::ResignGameResponse> Client::ResignGame(const v1::ResignGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::ResignGame, request, stop_);
}

absl::StatusOr<v1::ListGamesResponse> Client::ListGames(const v1::ListGamesRequest& request) {
  return connection_->Call(&v1::GameService::Stub::ListGames, request, stop_);
}

absl::Status Client::DeleteGame(const v1::DeleteGameRequest& request) {
  return connection_->Remove(&v1::GameService::Stub::DeleteGame, request, stop_);
}

absl::StatusOr<v1::MakeOfferResponse> Client::MakeOffer(v1::MakeOfferRequest request) {
  if (request.move_number() == 0) {
    ASSIGN_OR_RETURN(const v1::Game game, GetGame(request.game_id()));
    request.set_move_number(game.next_move_number());
  }
  return connection_->Call(&v1::GameService::Stub::MakeOffer, request, stop_);
}

absl::StatusOr<v1::AnswerOfferResponse> Client::AnswerOffer(const v1::AnswerOfferRequest& request) {
  return connection_->Call(&v1::GameService::Stub::AnswerOffer, request, stop_);
}

absl::StatusOr<v1::AbortGameResponse> Client::AbortGame(const v1::AbortGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::AbortGame, request, stop_);
}

absl::StatusOr<v1::CreateRematchResponse> Client::CreateRematch(
    const v1::CreateRematchRequest& request) {
  return connection_->Call(&v1::GameService::Stub::CreateRematch, request, stop_);
}

absl::StatusOr<v1::EndGameResponse> Client::EndGame(const v1::EndGameRequest& request) {
  return connection_->Call(&v1::GameService::Stub::EndGame, request, stop_);
}

absl::StatusOr<v1::GetSecretsResponse> Client::GetSecrets(const v1::GetSecretsRequest& request) {
  return connection_->Call(&v1::GameService::Stub::GetSecrets, request, stop_);
}

absl::StatusOr<v1::GetSeatResponse> Client::GetSeat(const v1::GetSeatRequest& request) {
  return connection_->Call(&v1::GameService::Stub::GetSeat, request, stop_);
}

absl::StatusOr<v1::ClaimWinResponse> Client::ClaimWin(const v1::ClaimWinRequest& request) {
  return connection_->Call(&v1::GameService::Stub::ClaimWin, request, stop_);
}

absl::StatusOr<v1::AnalyzePositionResponse> Client::AnalyzePosition(
    const v1::AnalyzePositionRequest& request) {
  return connection_->Call(&v1::AnalysisService::Stub::AnalyzePosition, request, stop_);
}

absl::StatusOr<v1::DescribePositionResponse> Client::DescribePosition(
    const v1::DescribePositionRequest& request) {
  return connection_->Call(&v1::AnalysisService::Stub::DescribePosition, request, stop_);
}

absl::StatusOr<v1::DrawBoardResponse> Client::DrawBoard(const v1::DrawBoardRequest& request) {
  return connection_->Call(&v1::AnalysisService::Stub::DrawBoard, request, stop_);
}

absl::StatusOr<v1::CreatePlayerResponse> Client::CreatePlayer(
    const v1::CreatePlayerRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::CreatePlayer, request, stop_);
}

absl::StatusOr<v1::GetPlayerResponse> Client::GetPlayer(const v1::GetPlayerRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::GetPlayer, request, stop_);
}

absl::StatusOr<v1::UpdatePlayerResponse> Client::UpdatePlayer(
    const v1::UpdatePlayerRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::UpdatePlayer, request, stop_);
}

absl::Status Client::DeletePlayer(const v1::DeletePlayerRequest& request) {
  return connection_->Remove(&v1::PlayerService::Stub::DeletePlayer, request, stop_);
}

absl::StatusOr<v1::CreateLinkCodeResponse> Client::CreateLinkCode(
    const v1::CreateLinkCodeRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::CreateLinkCode, request, stop_);
}

absl::StatusOr<v1::RedeemLinkCodeResponse> Client::RedeemLinkCode(
    const v1::RedeemLinkCodeRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::RedeemLinkCode, request, stop_);
}

absl::Status Client::SignOut(const v1::SignOutRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::SignOut, request, stop_).status();
}

absl::Status Client::SetPushEndpoint(const v1::SetPushEndpointRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::SetPushEndpoint, request, stop_).status();
}

absl::StatusOr<v1::ListPlayersResponse> Client::ListPlayers(const v1::ListPlayersRequest& request) {
  return connection_->Call(&v1::PlayerService::Stub::ListPlayers, request, stop_);
}

absl::Status Client::ExportGames(
    v1::ExportGamesRequest request,
    const std::function<void(const v1::ExportGamesResponse&)>& on_record,
    const std::stop_token& stop) {
  const auto pass_on = [&](const v1::ExportGamesResponse& message) {
    request.set_cursor(message.cursor());
    on_record(message);
  };
  return connection_->Stream(&v1::GameService::Stub::ExportGames, request, pass_on, stop);
}

absl::Status Client::WatchPlayer(
    const v1::WatchPlayerRequest& request,
    const std::function<void(const v1::WatchPlayerResponse&)>& on_state,
    const std::stop_token& stop) {
  return connection_->Stream(&v1::PlayerService::Stub::WatchPlayer, request,
                             WithoutHeartbeats(on_state), stop);
}

absl::StatusOr<v1::GetRatingHistoryResponse> Client::GetRatingHistory(
    const v1::GetRatingHistoryRequest& request) {
  return connection_->Call(&v1::RatingService::Stub::GetRatingHistory, request, stop_);
}

absl::StatusOr<v1::ListLevelsResponse> Client::ListLevels(const v1::ListLevelsRequest& request) {
  return connection_->Call(&v1::RatingService::Stub::ListLevels, request, stop_);
}

absl::Status Client::ResetRating(const v1::ResetRatingRequest& request) {
  return connection_->Call(&v1::RatingService::Stub::ResetRating, request, stop_).status();
}

absl::StatusOr<v1::CreateSeekResponse> Client::CreateSeek(v1::CreateSeekRequest request) {
  if (request.request_id().empty()) request.set_request_id(NewSecret());
  return connection_->Call(&v1::LobbyService::Stub::CreateSeek, request, stop_);
}

absl::StatusOr<v1::AcceptSeekResponse> Client::AcceptSeek(const v1::AcceptSeekRequest& request) {
  return connection_->Call(&v1::LobbyService::Stub::AcceptSeek, request, stop_);
}

absl::StatusOr<v1::CancelSeekResponse> Client::CancelSeek(const v1::CancelSeekRequest& request) {
  return connection_->Call(&v1::LobbyService::Stub::CancelSeek, request, stop_);
}

absl::StatusOr<v1::CreateTournamentResponse> Client::CreateTournament(
    v1::CreateTournamentRequest request) {
  if (request.request_id().empty()) request.set_request_id(NewSecret());
  return connection_->Call(&v1::TournamentService::Stub::CreateTournament, request, stop_);
}

absl::StatusOr<v1::JoinTournamentResponse> Client::JoinTournament(
    const v1::JoinTournamentRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::JoinTournament, request, stop_);
}

absl::StatusOr<v1::LeaveTournamentResponse> Client::LeaveTournament(
    const v1::LeaveTournamentRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::LeaveTournament, request, stop_);
}

absl::StatusOr<v1::StartTournamentResponse> Client::StartTournament(
    const v1::StartTournamentRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::StartTournament, request, stop_);
}

absl::StatusOr<v1::EndTournamentResponse> Client::EndTournament(
    const v1::EndTournamentRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::EndTournament, request, stop_);
}

absl::StatusOr<v1::SetResultResponse> Client::SetResult(const v1::SetResultRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::SetResult, request, stop_);
}

absl::StatusOr<v1::GetTournamentResponse> Client::GetTournament(
    const v1::GetTournamentRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::GetTournament, request, stop_);
}

absl::StatusOr<v1::ExportStandingsResponse> Client::ExportStandings(
    const v1::ExportStandingsRequest& request) {
  return connection_->Call(&v1::TournamentService::Stub::ExportStandings, request, stop_);
}

absl::Status Client::WatchLobby(const v1::WatchLobbyRequest& request,
                                const std::function<void(const v1::WatchLobbyResponse&)>& on_state,
                                const std::stop_token& stop) {
  return connection_->Stream(&v1::LobbyService::Stub::WatchLobby, request,
                             WithoutHeartbeats(on_state), stop);
}

absl::Status Client::WatchTournament(
    const v1::WatchTournamentRequest& request,
    const std::function<void(const v1::WatchTournamentResponse&)>& on_state,
    const std::stop_token& stop) {
  return connection_->Stream(&v1::TournamentService::Stub::WatchTournament, request,
                             WithoutHeartbeats(on_state), stop);
}

absl::StatusOr<v1::GetPuzzleResponse> Client::GetPuzzle(const v1::GetPuzzleRequest& request) {
  return connection_->Call(&v1::PuzzleService::Stub::GetPuzzle, request, stop_);
}

absl::StatusOr<v1::TryPuzzleResponse> Client::TryPuzzle(const v1::TryPuzzleRequest& request) {
  return connection_->Call(&v1::PuzzleService::Stub::TryPuzzle, request, stop_);
}

absl::Status Client::ReviewGame(const v1::ReviewGameRequest& request,
                                const std::function<void(const v1::ReviewGameResponse&)>& on_move,
                                const std::stop_token& stop) {
  v1::ReviewGameRequest rest = request;
  const auto pass_on = [&](const v1::ReviewGameResponse& message) {
    rest.set_from_move_number(message.move_number() + 1);
    on_move(message);
  };
  return connection_->Stream(&v1::AnalysisService::Stub::ReviewGame, rest, pass_on, stop);
}

absl::Status Client::WatchGame(v1::WatchGameRequest request,
                               const std::function<void(const v1::WatchGameResponse&)>& on_version,
                               const std::stop_token& stop) {
  return connection_->Watch(std::move(request), on_version, stop);
}

absl::Status Client::WatchFeed(v1::WatchFeedRequest request,
                               const std::function<void(const v1::WatchFeedResponse&)>& on_message,
                               const std::stop_token& stop) {
  const auto pass_on = [&](const v1::WatchFeedResponse& message) {
    request.set_cursor(message.cursor());
    on_message(message);
  };
  return connection_->Stream(&v1::GameService::Stub::WatchFeed, request, pass_on, stop);
}

}  // namespace tictactoe::client
