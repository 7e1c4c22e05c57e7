#include "clients/cli/table.h"

#include <poll.h>

#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "clients/cli/picture.h"
#include "clients/cli/review.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr int kClockTickMilliseconds = 200;

class Table {
 public:
  Table(client::Client& client, Console& console, News& news, const Seats& seats)
      : client_(client), console_(console), news_(news), tokens_(seats.tokens) {
    Show(seats.game);
  }

  bool finished() const { return game_.state() == v1::GAME_STATE_FINISHED; }

  absl::Status Run() {
    StartWatching();
    absl::Status status;
    while (status.ok() && !finished() && !quit_) status = Step();
    return status;
  }

 private:
  bool ultimate() const { return game_.variant() == v1::VARIANT_ULTIMATE; }
  bool my_turn() const { return tokens_.contains(game_.turn()); }

  void StartWatching() {
    v1::WatchGameRequest request;
    request.set_game_id(game_.id());
    request.set_from_version(game_.version());
    watch_ = std::jthread([this, request](const std::stop_token& stop) {
      const absl::Status end = client_.WatchGame(
          request, [&](const auto& version) { news_.Post(version); }, stop);
      if (!end.ok() && !stop.stop_requested()) news_.Post(end);
    });
  }

  // Returns OK if the sitting can go on.
  absl::Status RecoverFrom(const absl::Status& end_of_watch) {
    if (client::ReasonOf(end_of_watch) != "VERSION_AHEAD") return end_of_watch;
    const absl::StatusOr<v1::Game> game = client_.GetGame(game_.id());
    if (!game.ok()) return game.status();
    console_.Say("The server has gone back to an earlier state. This is the game as it is now.");
    game_.Clear();
    Show(*game);
    StartWatching();
    return absl::OkStatus();
  }

  // Handles one piece of news or one line, or waits for one.
  absl::Status Step() {
    if (const std::optional<News::Item> item = news_.Take()) {
      if (const auto* version = std::get_if<v1::WatchGameResponse>(&*item)) Show(version->game());
      if (const auto* remark = std::get_if<std::string>(&*item)) console_.Say(*remark);
      if (const auto* end = std::get_if<absl::Status>(&*item)) return RecoverFrom(*end);
      return absl::OkStatus();
    }
    console_.Prompt(DrawClocks(game_, absl::Now()) + Question());
    // Piped lines wait for their turn, as a person would.
    const bool listening = my_turn() || (console_.typed() && !tokens_.empty());
    if (listening) {
      if (const std::optional<std::string> line = console_.TakeLine()) return Follow(*line);
      if (console_.ended()) return absl::AbortedError("The input ended before the game did.");
    }
    std::array<pollfd, 2> sources = {
        {{news_.descriptor(), POLLIN, 0}, {listening ? STDIN_FILENO : -1, POLLIN, 0}}};
    poll(sources.data(), sources.size(),
         game_.has_turn_deadline() && console_.live() ? kClockTickMilliseconds : -1);
    if (sources[1].revents != 0) console_.Read();
    if (game_.has_turn_deadline()) console_.Retouch(DrawClocks(game_, absl::Now()));
    return absl::OkStatus();
  }

  void Show(const v1::Game& game) {
    if (game.version() <= game_.version()) return;
    game_ = game;
    if (console_.json()) return console_.SayJson(game_);
    console_.Say(DrawGame(game_, console_.colour()) + (finished() ? DescribeState(game_) : ""));
  }

  std::string Question() const {
    if (!my_turn()) return DescribeState(game_) + "... ";
    const std::string who = Who(game_, game_.turn());
    if (!ultimate()) return who + ", your cell: ";
    if (game_.required_board() == 0) return who + ", your board and cell: ";
    return absl::StrCat(who, ", your cell in board ", game_.required_board(), ": ");
  }

  std::string HowToMove() const {
    if (!ultimate()) return "Type a free cell's number, 1 to 9.";
    if (game_.required_board() == 0) return "Type a board and a cell, each 1 to 9, such as 53.";
    return absl::StrCat("Type the number of a free cell in board ", game_.required_board(),
                        ", 1 to 9.");
  }

  absl::Status Follow(const std::string& line) {
    const std::string word = absl::AsciiStrToLower(line);
    if (word == "resign") return Resign();
    if (word == "quit") {
      quit_ = true;
    } else if (word == "help") {
      console_.Say(absl::StrCat(
          ultimate()
              ? "Win three boards in a line. The cell that you take sends your opponent to the\n"
                "board with its number; if that one is won or full, to any. Heavy frames show\n"
                "where you may play.\n"
              : "Get three in a line. ",
          HowToMove(), "\nOr type: hint, resign, or quit (you can resume later)."));
    } else if (!my_turn()) {
      console_.Say("It is not your turn. You can type help, resign or quit.");
    } else if (word == "hint") {
      const absl::StatusOr<std::string> advice = Advise(client_, game_);
      return advice.ok() ? (console_.Say(*advice), absl::OkStatus()) : Explain(advice.status());
    } else if (const auto move =
                   ReadTypedMove(line, ultimate() ? Variant::kUltimate : Variant::kClassic,
                                 game_.required_board())) {
      return Play(*move);
    } else {
      console_.Say((line.empty() ? "" : Quote(line) + " is not a move. ") + HowToMove());
    }
    return absl::OkStatus();
  }

  absl::Status Play(Move move) {
    v1::MakeMoveRequest request;
    request.set_game_id(game_.id());
    request.set_seat_token(tokens_.at(game_.turn()));
    request.mutable_move()->set_board(move.board);
    request.mutable_move()->set_cell(move.cell);
    request.set_move_number(game_.next_move_number());
    return Absorb(client_.MakeMove(request));
  }

  absl::Status Resign() {
    v1::ResignGameRequest request;
    request.set_game_id(game_.id());
    request.set_seat_token(my_turn() ? tokens_.at(game_.turn()) : tokens_.begin()->second);
    return Absorb(client_.ResignGame(request));
  }

  template <typename Response>
  absl::Status Absorb(const absl::StatusOr<Response>& response) {
    if (response.ok()) {
      Show(response->game());
      return absl::OkStatus();
    }
    // The refusal may be because the game has moved on, which the watch has yet to say.
    if (absl::Status fatal = Explain(response.status()); !fatal.ok()) return fatal;
    const absl::StatusOr<v1::Game> game = client_.GetGame(game_.id());
    if (game.ok()) Show(*game);
    return absl::IsResourceExhausted(game.status()) ? absl::OkStatus() : game.status();
  }

  // Says why, and returns OK, if the player can just try again.
  absl::Status Explain(const absl::Status& refusal) {
    if (!absl::IsFailedPrecondition(refusal) && !absl::IsAborted(refusal) &&
        !absl::IsResourceExhausted(refusal))
      return refusal;
    console_.Say(Printable(std::string(refusal.message())));
    return absl::OkStatus();
  }

  client::Client& client_;
  Console& console_;
  News& news_;
  const std::map<v1::Mark, std::string> tokens_;
  v1::Game game_;
  bool quit_ = false;
  std::jthread watch_;
};

}  // namespace

absl::Status SitAt(client::Client& client, Console& console, News& news, const Seats& seats,
                   const std::string& resume_command) {
  const std::string farewell = "To resume: " + resume_command;
  Console::OnInterrupt(farewell);
  Table table(client, console, news, seats);
  absl::Status status = table.Run();
  if (absl::IsAborted(status)) console.Say(std::string(status.message()));
  if (!table.finished() && !absl::IsNotFound(status)) console.Say(farewell);
  return status;
}

}  // namespace tictactoe::cli
