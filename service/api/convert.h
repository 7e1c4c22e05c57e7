// Between the public messages and the service's own types. Reading refuses with INVALID_FIELD.
#pragma once

#include "service/game/game.h"
#include "service/store/listings.h"
#include "tictactoe/engine/review.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

absl::StatusOr<GameId> ReadGameId(const std::string& text);
absl::StatusOr<PlayerId> ReadPlayerId(const std::string& text);
absl::StatusOr<int> ReadPageSize(int given);
absl::StatusOr<Rules> ReadRules(v1::Variant variant, v1::Tiebreak tiebreak);
absl::StatusOr<absl::Duration> ReadDuration(absl::string_view field,
                                            const google::protobuf::Duration& duration);
absl::StatusOr<OfferKind> ReadOfferKind(v1::OfferKind kind);
absl::StatusOr<Result> ReadResult(v1::GameResult result);
absl::StatusOr<Labels> ReadLabels(const google::protobuf::Map<std::string, std::string>& given);
absl::StatusOr<Settings> ReadSettings(const v1::CreateGameRequest& request);
// All but the owner.
absl::StatusOr<ListQuery> ReadListQuery(const v1::ListGamesRequest& request);

v1::Mark ToProto(Mark mark);
void WriteTime(absl::Time time, google::protobuf::Timestamp& out);
void WriteGame(const Game& game, v1::Game& out);
void WriteEvent(const Game& game, int version, v1::Event& out);
// Ends the page early, with the token to go on from, once it has a mebibyte of games.
void WritePage(const Page& page, v1::ListGamesResponse& out);
void WriteDescription(const Position& position, std::span<const Move> moves,
                      v1::DescribePositionResponse& out);
void WriteAnalysis(const Analysis& analysis, v1::AnalyzePositionResponse& out);
void WriteReviewedMove(int move_number, const ReviewedMove& reviewed, v1::ReviewGameResponse& out);

}  // namespace tictactoe::service
