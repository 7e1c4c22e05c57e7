// Between the public messages and the service's own types. Reading refuses with INVALID_FIELD.
#pragma once

#include "service/game/game.h"
#include "service/store/listings.h"
#include "tictactoe/engine/review.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

absl::StatusOr<GameId> ReadId(absl::string_view field, const std::string& text);
inline absl::StatusOr<GameId> ReadGameId(const std::string& text) {
  return ReadId("game_id", text);
}
inline absl::StatusOr<PlayerId> ReadPlayerId(const std::string& text) {
  return ReadId("player_id", text);
}
// Gives the name in the form in which rooms are told apart.
absl::StatusOr<std::string> ReadRoom(const std::string& name);
absl::StatusOr<int> ReadPageSize(int given);
absl::StatusOr<Rules> ReadRules(v1::Variant variant, v1::Tiebreak tiebreak);
absl::StatusOr<absl::Duration> ReadDuration(absl::string_view field,
                                            const google::protobuf::Duration& duration);
absl::StatusOr<Variant> ReadVariant(v1::Variant variant);
// For the games of a seek or a tournament, in which leaving `forgive_outages` unset and setting it
// are the same request.
absl::StatusOr<TimeControl> ReadArrangedTimeControl(const v1::TimeControl& given);
absl::StatusOr<OfferKind> ReadOfferKind(v1::OfferKind kind);
absl::StatusOr<Result> ReadResult(v1::GameResult result);
absl::StatusOr<Labels> ReadLabels(const google::protobuf::Map<std::string, std::string>& given);
absl::StatusOr<Settings> ReadSettings(const v1::CreateGameRequest& request);
// All but the owner.
absl::StatusOr<ListQuery> ReadListQuery(const v1::ListGamesRequest& request);

v1::Mark ToProto(Mark mark);
v1::Variant ToProto(Variant variant);
v1::Tiebreak ToProto(Tiebreak tiebreak);
void WriteTimeControl(const TimeControl& control, v1::TimeControl& out);
void WriteRating(Variant variant, const Rating& rating, v1::Rating& out);
void WriteTime(absl::Time time, google::protobuf::Timestamp& out);
void WriteGame(const Game& game, v1::Game& out);
void WriteEvent(const Game& game, int version, v1::Event& out);
// Ends the page early, with the token to go on from, once it has a mebibyte of games.
void WritePage(const Page& page, v1::ListGamesResponse& out);
void WriteDescription(const Position& position, std::span<const Move> moves,
                      v1::DescribePositionResponse& out);
void WriteMoveTo(Move move, v1::Move& out);
void WriteAnalysis(const Analysis& analysis, v1::AnalyzePositionResponse& out);
void WriteReviewedMove(int move_number, const ReviewedMove& reviewed, v1::ReviewGameResponse& out);

}  // namespace tictactoe::service
