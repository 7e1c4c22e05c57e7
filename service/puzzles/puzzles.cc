// The puzzles' feature: PuzzleService.
#include "absl/strings/ascii.h"
#include "service/api/convert.h"
#include "service/app/feature.h"
#include "service/puzzles/tables.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/v1/puzzle_service.pb.h"

namespace tictactoe::service {
namespace {

// A puzzle has few open cells, so this is longer than nearly any proof takes.
constexpr std::chrono::milliseconds kLengthOfAProof(150);

absl::StatusOr<const Puzzle*> ReadPuzzleId(const std::string& id) {
  if (id.empty()) return InvalidField("puzzle_id", "Give the id that GetPuzzle returned.");
  if (const Puzzle* puzzle = FindPuzzle(absl::AsciiStrToLower(id))) return puzzle;
  return Refuse(Reason::kPuzzleNotFound, "There is no such puzzle.");
}

// The position after the move that is to be judged.
absl::StatusOr<Position> ReadTry(const Puzzle& puzzle, const std::string& moves) {
  const Position start = ReadRecord(puzzle.record, {Variant::kUltimate}).position;
  const std::string written = WritePosition(start);
  const Record record = ReadGame(moves, {.variant = Variant::kUltimate,
                                         .tiebreak = Tiebreak::kNone,
                                         .position = written,
                                         .names_flags = false});
  if (!record.error.empty()) return InvalidField("moves", record.error);
  if (record.start != start || record.moves.size() % 2 == 0) {
    return InvalidField("moves",
                        "Give the moves from the puzzle's position, ending with one of yours.");
  }
  const Move first = record.moves.front();
  return WriteMove(first) == puzzle.solution ? record.position : start.After(first);
}

// The defender's proven result. Its line is the longest resistance that was found if the game is
// lost, and otherwise best play to the end. The same position always gives the same line.
Analysis Defend(const Position& position, Searcher& searcher, const SearchLimits& limits) {
  searcher.Forget();
  Analysis defence = searcher.Search(position, limits);
  defence.line.resize(1);
  if (defence.proof == Proof::kLoss) return defence;
  for (Position later = position.After(defence.best_move()); !later.over();) {
    later.Play(defence.line.emplace_back(searcher.Search(later, limits).best_move()));
  }
  return defence;
}

class Puzzles {
 public:
  explicit Puzzles(Core& core) : core_(core) {
    core.directory.parts.push_back(
        {.erase = std::bind_front(&Puzzles::Erase, this), .table_that_keeps = kTriesTable});
    core.api.AddService({
        HandlerFor(this, &Puzzles::GetPuzzle, {"POST", "/v1/puzzles:get"}),
        HandlerFor(this, &Puzzles::TryPuzzle, {"POST", "/v1/puzzles:try"}, Use::kAnalysis),
    });
  }

 private:
  using Done = Task<absl::Status>;

  Done GetPuzzle(const Call& call, const v1::GetPuzzleRequest& request,
                 v1::GetPuzzleResponse& response) {
    if (request.daily() && !request.puzzle_id().empty()) {
      co_return InvalidField("daily", "Give this or puzzle_id, and not both.");
    }
    CO_ASSIGN_OR_RETURN(const std::optional<PlayerId> player,
                        co_await WhoAsks(call, request.player_token()));
    const Puzzle* puzzle = nullptr;
    if (request.daily()) {
      puzzle = &PuzzleOfTheDay(call.arrival);
    } else if (!request.puzzle_id().empty()) {
      CO_ASSIGN_OR_RETURN(puzzle, ReadPuzzleId(request.puzzle_id()));
    } else if (!player) {
      co_return InvalidField("puzzle_id", "Give this, or daily, or player_token.");
    }

    const auto describe = [&](SqlConnection& sql) -> absl::Status {
      if (player) {
        ASSIGN_OR_RETURN(const double rating, FindRatingOfSolver(sql, *player));
        response.set_player_rating(rating);
      }
      if (puzzle == nullptr) {
        ASSIGN_OR_RETURN(const PuzzleRatings learned, FindRatingsOfPuzzles(sql));
        ASSIGN_OR_RETURN(const PuzzleIds tried, FindTried(sql, *player));
        puzzle =
            &PuzzleNear(response.player_rating(), learned, tried, player->ToSeed() + tried.size());
      }
      v1::Puzzle& out = *response.mutable_puzzle();
      out.set_id(std::string(puzzle->id));
      out.set_record(std::string(puzzle->record));
      out.set_moves_to_win(puzzle->moves_to_win);
      ASSIGN_OR_RETURN(const double rating, FindRatingOfPuzzle(sql, *puzzle));
      out.set_rating(rating);
      return absl::OkStatus();
    };
    co_return co_await core_.store.reads.SlowQuery(call, describe);
  }

  Done TryPuzzle(const Call& call, const v1::TryPuzzleRequest& request,
                 v1::TryPuzzleResponse& response) {
    CO_ASSIGN_OR_RETURN(const Puzzle* const puzzle, ReadPuzzleId(request.puzzle_id()));
    CO_ASSIGN_OR_RETURN(const Position position, ReadTry(*puzzle, request.moves()));
    CO_ASSIGN_OR_RETURN(const std::optional<PlayerId> player,
                        co_await WhoAsks(call, request.player_token()));
    CO_RETURN_IF_ERROR(co_await Judge(call, position, response));
    if (!player || response.verdict() == v1::PUZZLE_VERDICT_CONTINUE) co_return absl::OkStatus();

    const bool solved = response.verdict() == v1::PUZZLE_VERDICT_SOLVED;
    const auto count = [&](SqlConnection& sql) -> absl::Status {
      ASSIGN_OR_RETURN(const double change,
                       CountTry(sql, core_.directory, *player, *puzzle, solved));
      ASSIGN_OR_RETURN(const double rating, FindRatingOfSolver(sql, *player));
      response.set_rating_change(change);
      response.set_player_rating(rating);
      return absl::OkStatus();
    };
    co_return co_await core_.store.committer.Write(call, count);
  }

  // The solver has just moved.
  Done Judge(const Call& call, const Position& position, v1::TryPuzzleResponse& response) {
    Analysis defence = {.proof =
                            position.outcome() == Outcome::kDrawn ? Proof::kDraw : Proof::kLoss};
    if (!position.over()) {
      const SearchPool::Request search = {std::bind_front(Defend, position), kLengthOfAProof};
      CO_ASSIGN_OR_RETURN(const SearchResult result, co_await core_.pool.Run(call, search));
      defence = result.analysis;
    }
    if (defence.proof != Proof::kLoss) {
      response.set_verdict(v1::PUZZLE_VERDICT_WRONG);
      response.set_refutation(WriteRecord(defence.line));
      response.set_outcome(defence.proof == Proof::kWin ? v1::OUTCOME_LOSS : v1::OUTCOME_DRAW);
    } else if (position.over()) {
      response.set_verdict(v1::PUZZLE_VERDICT_SOLVED);
    } else {
      response.set_verdict(v1::PUZZLE_VERDICT_CONTINUE);
      WriteMoveTo(defence.best_move(), *response.mutable_reply());
    }
    co_return absl::OkStatus();
  }

  // Nobody, for no token.
  Task<absl::StatusOr<std::optional<PlayerId>>> WhoAsks(const Call& call,
                                                        const std::string& token) {
    if (token.empty()) co_return std::optional<PlayerId>();
    CO_ASSIGN_OR_RETURN(const Identity player, co_await core_.roster.Identify(call, token));
    co_return std::optional(player.id);
  }

  Done Erase(const Call& call, const PlayerId& player) {
    const auto forget = [&player](SqlConnection& sql) {
      return sql.Transact(SqlConnection::kWrite, ForgetSolver(player)).status();
    };
    co_return co_await core_.store.committer.Write(call, forget);
  }

  Core& core_;
};

const RegisterFeature kPuzzles({.schema = PuzzlesSchema(),
                                .attach = [](Core& core) { core.Make<Puzzles>(); }});

}  // namespace
}  // namespace tictactoe::service
