// AnalysisService, which judges positions and stores nothing.
#include <algorithm>

#include "service/analysis/drawing.h"
#include "service/analysis/reviewer.h"
#include "service/api/convert.h"
#include "service/app/feature.h"
#include "tictactoe/engine/book.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

constexpr absl::Duration kDefaultBudget = absl::Milliseconds(100);
constexpr absl::Duration kLongestBudget = absl::Seconds(5);
constexpr int64_t kMostNodes = 20'000'000;  // About that long's worth.

template <typename Request>
absl::StatusOr<Budget> ReadBudget(const Request& request) {
  ASSIGN_OR_RETURN(const absl::Duration time, ReadDuration("time_budget", request.time_budget()));
  const bool timed = time != absl::ZeroDuration();
  if (request.node_budget() < 0) return InvalidField("node_budget", "It cannot be negative.");
  if (request.node_budget() == 0)
    return Budget{timed ? std::min(time, kLongestBudget) : kDefaultBudget};
  if (timed) return InvalidField("node_budget", "Give this or time_budget, and not both.");
  const int64_t nodes = std::min(request.node_budget(), kMostNodes);
  return Budget{kLongestBudget * nodes / kMostNodes, nodes};
}

// The one rule by which every RPC reads `record`, played from `position`: what the request does not
// state comes from the text.
template <typename Request>
absl::StatusOr<Record> ReadSubject(const Request& request, const std::string& position = "") {
  const bool stated = request.variant() != v1::VARIANT_UNSPECIFIED;
  ASSIGN_OR_RETURN(const Rules rules, ReadRules(stated ? request.variant() : v1::VARIANT_ULTIMATE,
                                                request.tiebreak()));
  ReadOptions options = {.position = position, .names_flags = false};
  if (stated) options.variant = rules.variant;
  if (request.tiebreak() != v1::TIEBREAK_UNSPECIFIED) options.tiebreak = rules.tiebreak;
  if (!position.empty()) {
    const std::string error = ReadPosition(position, options.variant, rules.tiebreak).error;
    if (!error.empty()) return InvalidField("position", error);
  }
  Record record = ReadGame(request.record(), options);
  if (!record.error.empty()) return InvalidField("record", record.error);
  RETURN_IF_ERROR(CheckRules(record.position.rules()));
  return record;
}

SearchPool::Request SearchFor(const Position& position, const Budget& budget, bool all_moves) {
  const auto search = [position, budget, all_moves](Searcher& searcher, SearchLimits limits) {
    budget.Apply(searcher, limits);
    return all_moves ? AnalyzeEveryMove(searcher, position, limits)
                     : searcher.Search(position, limits);
  };
  return {search, budget.LengthFor(position.rules())};
}

std::optional<Move> LastOf(std::span<const Move> moves) {
  return moves.empty() ? std::nullopt : std::optional(moves.back());
}

class AnalysisRpcs {
 public:
  explicit AnalysisRpcs(Core& core)
      : clock_(core.background.clock()),
        pool_(core.pool),
        reviewer_(core.pool),
        store_(core.store),
        drawing_loop_(core.loops.Add()) {
    core.api.AddService({
        HandlerFor(this, &AnalysisRpcs::AnalyzePosition, {"GET", "/v1/analysis"}, Use::kAnalysis),
        HandlerFor(this, &AnalysisRpcs::ReviewGame, {"GET", "/v1/review"}, Use::kAnalysis),
        HandlerFor(this, &AnalysisRpcs::DescribePosition, {"GET", "/v1/position"}),
        HandlerFor(this, &AnalysisRpcs::DrawBoard, {"GET", "/v1/picture", /*gives_file=*/true},
                   Use::kAnalysis),
    });
  }

 private:
  Task<absl::Status> DescribePosition(const Call& /*call*/,
                                      const v1::DescribePositionRequest& request,
                                      v1::DescribePositionResponse& response) {
    CO_ASSIGN_OR_RETURN(const Record record, ReadSubject(request, request.position()));
    WriteDescription(record.position, record.moves, response);
    if (record.start) response.set_start_position(WritePosition(*record.start));
    co_return absl::OkStatus();
  }

  Task<absl::Status> DrawBoard(const Call& call, const v1::DrawBoardRequest& request,
                               v1::DrawBoardResponse& response) {
    if (!v1::PictureFormat_IsValid(request.format())) {
      co_return InvalidField("format", "It must be PICTURE_FORMAT_PNG or PICTURE_FORMAT_SVG.");
    }
    CO_ASSIGN_OR_RETURN(const Drawing drawing, co_await DrawSubject(call, request));
    // A PNG takes milliseconds, which no thread that carries moves can spare.
    co_await drawing_loop_.Enter();
    CO_RETURN_IF_ERROR(call.CheckWanted(clock_));
    const bool svg = request.format() == v1::PICTURE_FORMAT_SVG;
    response.set_content_type(svg ? "image/svg+xml" : "image/png");
    response.set_data(svg ? WriteSvg(drawing) : WritePng(drawing));
    co_return absl::OkStatus();
  }

  Task<absl::StatusOr<Drawing>> DrawSubject(const Call& call, const v1::DrawBoardRequest& request) {
    if (request.game_id().empty()) {
      CO_ASSIGN_OR_RETURN(const Record record, ReadSubject(request, request.position()));
      co_return DrawPosition(record.position, LastOf(record.moves), !record.position.over());
    }
    if (!request.record().empty() || !request.position().empty()) {
      co_return InvalidField("game_id", "Give this, or else a record or a position.");
    }
    CO_ASSIGN_OR_RETURN(const GameId id, ReadGameId(request.game_id()));
    CO_ASSIGN_OR_RETURN(const GamePtr game, co_await store_.reads.Load(call, id));
    co_return DrawPosition(game->position(), LastOf(game->Moves()),
                           game->state() == GameState::kInProgress);
  }

  Task<absl::Status> AnalyzePosition(const Call& call, const v1::AnalyzePositionRequest& request,
                                     v1::AnalyzePositionResponse& response) {
    CO_ASSIGN_OR_RETURN(const Budget budget, ReadBudget(request));
    if (!request.position().empty() && !request.record().empty()) {
      co_return InvalidField("position", "Give this or record, and not both.");
    }
    CO_ASSIGN_OR_RETURN(const Record record, ReadSubject(request, request.position()));
    if (record.position.over()) {
      co_return Refuse(Reason::kGameOver, "This ends the game, so there is no move to find.");
    }
    if (std::optional<Analysis> known = LookUpOpening(record.position)) {
      if (!request.all_moves()) known->moves.clear();
      WriteAnalysis(*known, response);
      response.set_from_book(true);
      co_return absl::OkStatus();
    }
    SearchPool::Request search = SearchFor(record.position, budget, request.all_moves());
    if (!budget.nodes && call.deadline != kNever) {
      search.hurry_at = call.AnswerBy(clock_);
      // A search that is told to stop takes a moment to be seen to have stopped.
      search.give_up_at = search.hurry_at + (call.deadline - search.hurry_at) / 4;
    }
    CO_ASSIGN_OR_RETURN(const SearchResult result, co_await pool_.Run(call, search));
    WriteAnalysis(result.analysis, response);
    response.set_cut_short(result.cut_short);
    co_return absl::OkStatus();
  }

  Task<absl::Status> ReviewGame(const Call& call, const v1::ReviewGameRequest& request,
                                Exchange& stream) {
    CO_ASSIGN_OR_RETURN(const Budget budget, ReadBudget(request));
    CO_ASSIGN_OR_RETURN(const Record record, ReadSubject(request));
    if (record.start) co_return InvalidField("record", "Give moves, and not a position.");
    if (request.from_move_number() < 0) {
      co_return InvalidField("from_move_number", "It cannot be negative.");
    }
    const int first = std::max(request.from_move_number(), 1);
    if (first > std::ssize(record.moves)) co_return absl::OkStatus();

    CO_RETURN_IF_ERROR(co_await stream.Begin());
    CO_ASSIGN_OR_RETURN(const auto review, co_await reviewer_.Judge(call, record, budget, first));
    for (int number = first; number <= std::ssize(record.moves); ++number) {
      v1::ReviewGameResponse response;
      WriteReviewedMove(number, review->verdict(number), response);
      const Bytes message = std::make_shared<const std::string>(stream.encoder()(response));
      CO_RETURN_IF_ERROR(co_await stream.Send(message));
    }
    co_return absl::OkStatus();
  }

  const Clock& clock_;
  SearchPool& pool_;
  Reviewer reviewer_;
  Store& store_;
  Loop& drawing_loop_;
};

const RegisterFeature kAnalysis({.attach = [](Core& core) { core.Make<AnalysisRpcs>(); }});

}  // namespace
}  // namespace tictactoe::service
