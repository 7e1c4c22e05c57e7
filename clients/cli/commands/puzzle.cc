#include "clients/cli/commands/puzzle.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "clients/cli/secrets/invitation.h"
#include "clients/cli/secrets/player.h"
#include "clients/cli/text/picture.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

class PuzzleSession {
 public:
  PuzzleSession(Console& console, client::Client& client, v1::Puzzle puzzle, std::string token)
      : console_(console), client_(client), puzzle_(std::move(puzzle)), token_(std::move(token)) {}

  absl::Status Run() {
    ASSIGN_OR_RETURN(const v1::Game start, Show(""));
    console_.Say(absl::StrFormat("Puzzle %s, rated %.0f: %s to move and win in %d.",
                                 Printable(puzzle_.id()), puzzle_.rating(),
                                 start.turn() == v1::MARK_X ? "X" : "O", puzzle_.moves_to_win()));
    while (const std::optional<std::string> line =
               console_.Ask("Your move, such as 53, or quit: ")) {
      if (absl::AsciiStrToLower(*line) == "quit") return absl::OkStatus();
      ASSIGN_OR_RETURN(const bool solved, Try(*line));
      if (solved) return absl::OkStatus();
    }
    return absl::FailedPreconditionError("The input ended before the puzzle was solved.");
  }

 private:
  // Draws the board after `moves` from the puzzle's position.
  absl::StatusOr<v1::Game> Show(const std::string& moves) {
    v1::DescribePositionRequest request;
    request.set_record(puzzle_.record() + " " + moves);
    ASSIGN_OR_RETURN(const v1::DescribePositionResponse described,
                     client_.DescribePosition(request));
    v1::Game game = described.game();
    game.mutable_x()->set_name("X");
    game.mutable_o()->set_name("O");
    if (!console_.json()) console_.Say(DrawGame(game, console_.colour(), console_.ascii()));
    return game;
  }

  // Gives whether that has solved it.
  absl::StatusOr<bool> Try(const std::string& typed) {
    const Position position =
        ReadRecord(puzzle_.record() + " " + moves_, {Variant::kUltimate}).position;
    const std::optional<Move> move = ReadMove(typed, Variant::kUltimate);
    if (!move) {
      console_.Say(Quote(typed) + " is not a move. Give a board and then a cell.");
      return false;
    }
    if (const std::optional<Illegal> why = position.Check(*move)) {
      console_.Say(Explain(*why, position, *move));
      return false;
    }

    v1::TryPuzzleRequest request;
    request.set_puzzle_id(puzzle_.id());
    request.set_moves(moves_ + WriteMove(*move));
    request.set_player_token(token_);
    ASSIGN_OR_RETURN(const v1::TryPuzzleResponse answer, client_.TryPuzzle(request));
    if (console_.json()) console_.SayJson(answer);
    RETURN_IF_ERROR(Tell(request.moves(), answer));
    return answer.verdict() == v1::PUZZLE_VERDICT_SOLVED;
  }

  absl::Status Tell(const std::string& tried, const v1::TryPuzzleResponse& answer) {
    if (answer.verdict() == v1::PUZZLE_VERDICT_CONTINUE) {
      moves_ = tried + " " + MoveText(answer.reply()) + " ";
      RETURN_IF_ERROR(Show(moves_).status());
      console_.Say("Right. The answer is " + MoveText(answer.reply()) + ".");
      return absl::OkStatus();
    }
    RETURN_IF_ERROR(Show(tried + " " + answer.refutation()).status());
    const std::string rating = absl::StrFormat(" Your rating at puzzles is %.0f (%+.0f).",
                                               answer.player_rating(), answer.rating_change());
    const std::string news = std::exchange(has_ended_once_, true) ? "" : rating;
    if (answer.verdict() == v1::PUZZLE_VERDICT_SOLVED) {
      console_.Say("Solved." + news);
      return absl::OkStatus();
    }
    const std::string line =
        answer.refutation().empty() ? "" : ", as above, by " + Printable(answer.refutation());
    console_.Say((answer.outcome() == v1::OUTCOME_LOSS ? "That loses" : "That only draws") + line +
                 "." + news);
    RETURN_IF_ERROR(Show(moves_).status());
    console_.Say("Try again from here.");
    return absl::OkStatus();
  }

  Console& console_;
  client::Client& client_;
  const v1::Puzzle puzzle_;
  const std::string token_;
  std::string moves_;  // Those that were right, with their answers. Each is followed by a space.
  bool has_ended_once_ = false;
};

}  // namespace

absl::Status RunPuzzle(const Flags& flags, Console& console, Connection& connection,
                       std::span<const std::string> words) {
  if (words.size() > 1)
    return absl::InvalidArgumentError("Expected puzzle, puzzle daily or puzzle ID.");
  client::Client& client = connection.client();
  ASSIGN_OR_RETURN(const Player player, PlayerCalled(client, connection.server(), flags.name));
  v1::GetPuzzleRequest request;
  request.set_player_token(player.token);
  if (!words.empty() && words[0] == "daily") {
    request.set_daily(true);
  } else if (!words.empty()) {
    request.set_puzzle_id(IdInLink(words[0], "puzzle"));
  }
  ASSIGN_OR_RETURN(const v1::GetPuzzleResponse found, client.GetPuzzle(request));
  if (console.json()) console.SayJson(found);
  return PuzzleSession(console, client, found.puzzle(), player.token).Run();
}

}  // namespace tictactoe::cli
