// AnalysisService.
#include <algorithm>

#include "service/api/api.h"
#include "service/api/convert.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kDefaultBudget = absl::Milliseconds(100);
constexpr absl::Duration kLongestBudget = absl::Seconds(5);
constexpr int64_t kMostNodes = 20'000'000;  // A few seconds' worth.

template <typename Request>
absl::StatusOr<SearchPool::Budget> ReadBudget(const Request& request) {
  ASSIGN_OR_RETURN(const absl::Duration time, ReadDuration("time_budget", request.time_budget()));
  const bool timed = time != absl::ZeroDuration();
  if (request.node_budget() < 0) return InvalidField("node_budget", "It cannot be negative.");
  if (request.node_budget() == 0) {
    return SearchPool::Budget{timed ? std::min(time, kLongestBudget) : kDefaultBudget};
  }
  if (timed) return InvalidField("node_budget", "Give this or time_budget, and not both.");
  return SearchPool::Budget{kLongestBudget, std::min(request.node_budget(), kMostNodes)};
}

template <typename Request>
absl::StatusOr<Position> ReadGivenPosition(const Request& request) {
  const bool stated = request.variant() != v1::VARIANT_UNSPECIFIED;
  ASSIGN_OR_RETURN(const Rules rules, ReadRules(stated ? request.variant() : v1::VARIANT_ULTIMATE,
                                                request.tiebreak()));
  const Record record = ReadPosition(
      request.position(), stated ? std::optional(rules.variant) : std::nullopt, rules.tiebreak);
  if (!record.error.empty()) return InvalidField("position", record.error);
  RETURN_IF_ERROR(CheckRules(record.position.rules()));
  return record.position;
}

absl::StatusOr<Position> ReadSubject(const v1::AnalyzePositionRequest& request) {
  if (!request.position().empty()) {
    if (request.record().empty()) return ReadGivenPosition(request);
    return InvalidField("position", "Give this or record, and not both.");
  }
  ASSIGN_OR_RETURN(const Rules rules, ReadRules(request.variant(), request.tiebreak()));
  const Record record = ReadRecord(request.record(), rules);
  if (!record.error.empty()) return InvalidField("record", record.error);
  return record.position;
}

absl::StatusOr<Record> ReadSubject(const v1::DescribePositionRequest& request) {
  if (!request.position().empty()) RETURN_IF_ERROR(ReadGivenPosition(request).status());
  const bool stated = request.variant() != v1::VARIANT_UNSPECIFIED;
  ASSIGN_OR_RETURN(const Rules rules, ReadRules(stated ? request.variant() : v1::VARIANT_ULTIMATE,
                                                request.tiebreak()));
  ReadOptions options = {.position = request.position()};
  if (stated) options.variant = rules.variant;
  if (request.tiebreak() != v1::TIEBREAK_UNSPECIFIED) options.tiebreak = rules.tiebreak;
  Record record = ReadGame(request.record(), options);
  if (!record.error.empty()) return InvalidField("record", record.error);
  RETURN_IF_ERROR(CheckRules(record.position.rules()));
  return record;
}

}  // namespace

Api::Done Api::DescribePosition(const Call&, const v1::DescribePositionRequest& request,
                                v1::DescribePositionResponse& response) {
  CO_ASSIGN_OR_RETURN(const Record record, ReadSubject(request));
  WriteDescription(record.position, record.moves, response);
  co_return absl::OkStatus();
}

Api::Done Api::AnalyzePosition(const Call& call, const v1::AnalyzePositionRequest& request,
                               v1::AnalyzePositionResponse& response) {
  CO_ASSIGN_OR_RETURN(const SearchPool::Budget budget, ReadBudget(request));
  CO_ASSIGN_OR_RETURN(const Position position, ReadSubject(request));
  if (position.over()) {
    co_return Refuse(Reason::kGameOver, "This ends the game, so there is no move to find.");
  }
  CO_ASSIGN_OR_RETURN(const Analysis analysis,
                      co_await pool_.Analyze(call, position, budget, request.all_moves()));
  WriteAnalysis(analysis, response);
  co_return absl::OkStatus();
}

// Each position is searched once, and serves both the move before it and the move after.
Api::Done Api::ReviewGame(const Call& call, const v1::ReviewGameRequest& request,
                          Exchange& stream) {
  CO_ASSIGN_OR_RETURN(const Rules rules, ReadRules(request.variant(), request.tiebreak()));
  CO_ASSIGN_OR_RETURN(const SearchPool::Budget budget, ReadBudget(request));
  const Record record = ReadRecord(request.record(), rules);
  if (!record.error.empty()) co_return InvalidField("record", record.error);
  if (request.from_move_number() < 0) {
    co_return InvalidField("from_move_number", "It cannot be negative.");
  }
  const size_t skipped = std::max(request.from_move_number(), 1) - 1;
  if (skipped >= record.moves.size()) co_return absl::OkStatus();

  const std::span<const Move> moves = record.moves;
  Position position(rules);
  for (const Move move : moves.first(skipped)) position.Play(move);
  CO_ASSIGN_OR_RETURN(Analysis before, co_await pool_.Analyze(call, position, budget));
  CO_RETURN_IF_ERROR(co_await stream.Begin());
  for (const Move move : moves.subspan(skipped)) {
    position.Play(move);
    Analysis after;
    if (!position.over()) {
      CO_ASSIGN_OR_RETURN(after, co_await pool_.Analyze(call, position, budget));
    }
    const ScoredMove played =
        position.over() ? ScoreLastMove(move, position) : ScoreMove(move, after);
    v1::ReviewGameResponse response;
    WriteReviewedMove(position.moves_played(), ReviewMove(before, played), response);
    const Bytes message = std::make_shared<const std::string>(stream.encoder()(response));
    CO_RETURN_IF_ERROR(co_await stream.Send(message));
    before = std::move(after);
  }
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
