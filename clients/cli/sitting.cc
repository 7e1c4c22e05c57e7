#include "clients/cli/sitting.h"

#include <poll.h>

#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/picture.h"
#include "clients/cli/review.h"
#include "clients/cli/server_clock.h"
#include "clients/cli/words.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

constexpr int kClockTickMilliseconds = 200;

class Sitting {
 public:
  Sitting(client::Client& client, Console& console, Inbox& inbox, const Seats& seats)
      : client_(client), console_(console), inbox_(inbox), tokens_(seats.tokens) {
    Show(seats.game);
    if (game_.has_offer()) Announce(game_.offer());
  }

  bool finished() const { return game_.state() == v1::GAME_STATE_FINISHED; }
  const std::optional<Seats>& rematch() const { return rematch_; }

  absl::Status Run() {
    absl::Status status;
    Watch(game_.id(), game_.version());
    if (game_.has_time_control()) status = SetClock().status();
    while (status.ok() && !finished() && !leaving_) status = Step();
    if (!status.ok() || leaving_ || !May(&v1::Allow::rematch)) return status;

    if (!console_.attended()) return ScriptSays("rematch") ? Step() : status;
    Watch(game_.rematch_id(), 1);
    while (status.ok() && !leaving_) status = Step();
    return status;
  }

 private:
  bool ultimate() const { return game_.variant() == v1::VARIANT_ULTIMATE; }
  bool my_turn() const { return tokens_.contains(game_.turn()); }
  bool offer_is_to_me() const {
    return game_.has_offer() && tokens_.contains(Other(game_.offer().mark()));
  }
  // With two at this keyboard, the one who is to move.
  v1::Mark my_mark() const { return my_turn() ? game_.turn() : tokens_.begin()->first; }
  bool May(bool (v1::Allow::*what)() const) const {
    return !tokens_.empty() && (PlayerOf(game_, my_mark()).may().*what)();
  }

  void Watch(const std::string& id, int from_version) {
    v1::WatchGameRequest request;
    request.set_game_id(id);
    request.set_from_version(from_version);
    request.set_wait_for_game(id != game_.id());
    watched_version_ = game_.version();
    awaited_version_ = 0;
    watch_ = std::jthread([this, request](const std::stop_token& stop) {
      const absl::Status end = client_.WatchGame(
          request, [&](const auto& version) { inbox_.Post(version); }, stop);
      if (!end.ok() && !stop.stop_requested()) inbox_.Post(end);
    });
  }

  // Gives the game as it is now.
  absl::StatusOr<v1::Game> SetClock() {
    v1::GetGameRequest request;
    request.set_game_id(game_.id());
    const absl::StatusOr<v1::GetGameResponse> answer = client_.GetGame(request);
    if (!answer.ok()) return answer.status();
    clock_.Set(*answer);
    return answer->game();
  }

  // Returns OK if the sitting can go on.
  absl::Status RecoverFrom(const absl::Status& end_of_watch) {
    if (finished()) return absl::OkStatus();  // It was only looking out for a rematch.
    if (client::ReasonOf(end_of_watch) != "VERSION_AHEAD") return end_of_watch;
    const absl::StatusOr<v1::Game> game = SetClock();
    if (!game.ok()) return game.status();
    console_.Say("The server has gone back to an earlier state. This is the game as it is now.");
    game_.Clear();
    Show(*game);
    Watch(game_.id(), game_.version());
    return absl::OkStatus();
  }

  // Handles one item from the inbox or one line, or waits for one.
  absl::Status Step() {
    if (const std::optional<Inbox::Item> item = TakeItem()) {
      if (const auto* version = std::get_if<v1::WatchGameResponse>(&*item)) Receive(*version);
      if (const auto* remark = std::get_if<std::string>(&*item)) console_.Say(*remark);
      if (const auto* end = std::get_if<absl::Status>(&*item)) return RecoverFrom(*end);
      return absl::OkStatus();
    }
    const bool up_to_date = game_.version() >= awaited_version_;
    if (up_to_date) console_.Prompt(DrawClocks(game_, clock_.Now()) + Question());
    const bool listening = up_to_date && IsListening();
    if (listening) {
      if (const std::optional<std::string> line = console_.TakeLine()) return Follow(*line);
      if (console_.ended() && finished()) return Follow("quit");
      if (console_.ended()) return absl::AbortedError("The input ended before the game did.");
    }
    const bool reading =
        listening || (offer_is_to_me() && !console_.PeekLine() && !console_.ended());
    std::array<pollfd, 2> sources = {
        {{inbox_.descriptor(), POLLIN, 0}, {reading ? STDIN_FILENO : -1, POLLIN, 0}}};
    poll(sources.data(), sources.size(),
         game_.has_turn_deadline() && console_.live() ? kClockTickMilliseconds : -1);
    if (sources[1].revents != 0) console_.Read();
    if (game_.has_turn_deadline()) console_.RedrawPromptStart(DrawClocks(game_, clock_.Now()));
    return absl::OkStatus();
  }

  // A script's last word is taken at once.
  std::optional<Inbox::Item> TakeItem() {
    return finished() && !console_.attended() ? std::nullopt : inbox_.Take();
  }

  // Piped lines wait for their turn, as a person would, unless they answer an offer.
  bool IsListening() {
    if (tokens_.empty()) return false;
    if (my_turn() || console_.typed() || finished()) return true;
    return offer_is_to_me() && (ScriptSays("accept") || ScriptSays("decline"));
  }

  // Whether `word` is the next line of input. It does not wait for one.
  bool ScriptSays(const std::string& word) {
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (!console_.PeekLine() && poll(&input, 1, 0) == 1) console_.Read();
    return absl::AsciiStrToLower(console_.PeekLine().value_or("")) == word;
  }

  void Receive(const v1::WatchGameResponse& version) {
    const v1::Game& game = version.game();
    const v1::Event& event = version.event();
    if (game.id() != game_.id()) {
      const bool invites_me = game.id() == game_.rematch_id() && event.has_created();
      if (invites_me) console_.Say("Your opponent wants a rematch.");
      return;
    }
    if (game.version() <= watched_version_) return;
    watched_version_ = game.version();
    const bool board_stays = event.has_offered() || event.has_declined() || event.has_time_added();
    Show(game, /*redraw=*/!board_stays);
    if (event.has_offered()) {
      Announce(game.offer());
    } else if (board_stays || event.has_taken_back()) {
      console_.Say(DescribeEvent(game, event));
    }
  }

  void Announce(const v1::Offer& offer) {
    const bool to_answer = offer_is_to_me() && game_.offer().version() == offer.version();
    console_.Say(DescribeOffer(game_, offer.mark(), offer.kind()) +
                 (to_answer ? " Type accept or decline." : ""));
  }

  void Show(const v1::Game& game, bool redraw = true) {
    if (game.version() <= game_.version()) return;
    game_ = game;
    if (console_.json()) {
      console_.SayJson(game_);
    } else if (redraw) {
      console_.Say(DrawGame(game_, console_.colour()) + (finished() ? DescribeState(game_) : ""));
    }
  }

  std::string Question() const {
    if (finished()) return "Type rematch to play again, or press Enter to leave: ";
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

  std::string Help() const {
    const v1::Allow& allow = game_.allow();
    return absl::StrCat(
        ultimate()
            ? "Win three boards in a line. The cell that you take sends your opponent to the\n"
              "board with its number; if that one is won or full, to any. Heavy frames show\n"
              "where you may play.\n"
            : "Get three in a line. ",
        HowToMove(), "\nOr type: hint, ", allow.takeback() ? "undo, " : "",
        allow.draw() ? "draw, " : "", May(&v1::Allow::abort) ? "abort, " : "",
        "resign, or quit (you can resume later).");
  }

  absl::Status Follow(const std::string& line) {
    const std::string word = absl::AsciiStrToLower(line);
    if (word == "rematch") return Rematch();
    if (word == "quit" || (finished() && word.empty())) {
      leaving_ = true;
      return absl::OkStatus();
    }
    if (finished()) return Say("The game is over.");
    if (word == "resign") return Resign();
    if (word == "undo") return Undo();
    if (word == "draw") return OfferDraw();
    if (word == "accept" || word == "decline") return Answer(word == "accept");
    if (word == "abort") return Abort();
    if (word == "help") return Say(Help());
    if (!my_turn()) return Say("It is not your turn. You can type help, resign or quit.");
    if (word == "hint") {
      const absl::StatusOr<std::string> advice = Advise(client_, game_);
      return advice.ok() ? Say(*advice) : Explain(advice.status());
    }
    const Variant variant = ultimate() ? Variant::kUltimate : Variant::kClassic;
    if (const auto move = ReadTypedMove(line, variant, game_.required_board())) return Play(*move);
    return Say((line.empty() ? "" : Quote(line) + " is not a move. ") + HowToMove());
  }

  template <typename Request>
  Request RequestFrom(v1::Mark mark) const {
    Request request;
    request.set_game_id(game_.id());
    request.set_seat_token(tokens_.at(mark));
    return request;
  }

  absl::Status Play(Move move) {
    auto request = RequestFrom<v1::MakeMoveRequest>(game_.turn());
    request.mutable_move()->set_board(move.board);
    request.mutable_move()->set_cell(move.cell);
    request.set_move_number(game_.next_move_number());
    return ShowAnswer(client_.MakeMove(request));
  }

  absl::Status Resign() {
    return ShowAnswer(client_.ResignGame(RequestFrom<v1::ResignGameRequest>(my_mark())));
  }

  absl::Status Abort() {
    if (!game_.allow().abort()) return Say("This game was made without aborts.");
    return ShowAnswer(client_.AbortGame(RequestFrom<v1::AbortGameRequest>(my_mark())));
  }

  absl::StatusOr<v1::MakeOfferResponse> Offer(v1::Mark mark, v1::OfferKind kind) {
    auto request = RequestFrom<v1::MakeOfferRequest>(mark);
    request.set_kind(kind);
    request.set_move_number(game_.next_move_number());
    absl::StatusOr<v1::MakeOfferResponse> answer = client_.MakeOffer(request);
    if (answer.ok() && answer->game().version() == game_.version()) {
      console_.Say("You have asked for that already at this move.");
    }
    return answer;
  }

  absl::Status OfferDraw() {
    if (!game_.allow().draw()) return Say("This game was made without draw offers.");
    return AwaitEvent(Offer(my_mark(), v1::OFFER_KIND_DRAW));
  }

  // With two at this keyboard, it is the last move that goes, and nobody need be asked.
  absl::Status Undo() {
    if (!game_.allow().takeback()) return Say("This game was made without takebacks.");
    if (tokens_.size() == 1) return AwaitEvent(Offer(my_mark(), v1::OFFER_KIND_TAKEBACK));
    const auto offered = Offer(Other(my_mark()), v1::OFFER_KIND_TAKEBACK);
    if (!offered.ok() || offered->game().offer().kind() != v1::OFFER_KIND_TAKEBACK) {
      return AwaitEvent(offered);
    }
    watched_version_ = offered->game().version();
    Show(offered->game(), /*redraw=*/false);
    return Answer(offered->game().offer(), /*accept=*/true);
  }

  absl::Status Answer(bool accept) {
    if (!offer_is_to_me()) return Say("There is no offer for you to answer.");
    return Answer(game_.offer(), accept);
  }

  absl::Status Answer(const v1::Offer& offer, bool accept) {
    auto request = RequestFrom<v1::AnswerOfferRequest>(Other(offer.mark()));
    request.set_offer_version(offer.version());
    request.set_accept(accept);
    return AwaitEvent(client_.AnswerOffer(request));
  }

  absl::Status Rematch() {
    if (!game_.allow().rematch()) return Say("This game was made without rematches.");
    if (!finished()) return Say("A rematch comes after the game.");
    absl::StatusOr<Seats> seats = RematchSeats(client_, {game_, tokens_});
    if (!seats.ok()) return Explain(seats.status());
    rematch_ = *std::move(seats);
    leaving_ = true;
    return absl::OkStatus();
  }

  template <typename Response>
  absl::Status ShowAnswer(const absl::StatusOr<Response>& answer) {
    if (!answer.ok()) return CatchUpAfter(answer.status());
    Show(answer->game());
    return absl::OkStatus();
  }

  // Leaves it to the watch, which also says what happened, and takes no input meanwhile.
  template <typename Response>
  absl::Status AwaitEvent(const absl::StatusOr<Response>& answer) {
    if (!answer.ok()) return CatchUpAfter(answer.status());
    awaited_version_ = answer->game().version();
    return absl::OkStatus();
  }

  // The refusal may be because the game has moved on, which the watch has yet to say.
  absl::Status CatchUpAfter(const absl::Status& refusal) {
    if (absl::Status fatal = Explain(refusal); !fatal.ok()) return fatal;
    const absl::StatusOr<v1::Game> game = client_.GetGame(game_.id());
    if (game.ok()) Show(*game);
    return absl::IsResourceExhausted(game.status()) ? absl::OkStatus() : game.status();
  }

  // Says why, and returns OK, if the player can just try again.
  absl::Status Explain(const absl::Status& refusal) {
    const bool harmless = absl::IsFailedPrecondition(refusal) || absl::IsAborted(refusal) ||
                          absl::IsResourceExhausted(refusal);
    return harmless ? Say(Printable(std::string(refusal.message()))) : refusal;
  }

  absl::Status Say(const std::string& text) {
    console_.Say(text);
    return absl::OkStatus();
  }

  client::Client& client_;
  Console& console_;
  Inbox& inbox_;
  const std::map<v1::Mark, std::string> tokens_;
  ServerClock clock_;
  v1::Game game_;
  int watched_version_ = 0;  // The last whose event has been told.
  int awaited_version_ = 0;
  bool leaving_ = false;
  std::optional<Seats> rematch_;
  std::jthread watch_;
};

}  // namespace

absl::StatusOr<std::optional<Seats>> SitAt(client::Client& client, Console& console, Inbox& inbox,
                                           const Seats& seats, const std::string& resume_command) {
  const std::string farewell = "To resume: " + resume_command;
  Console::OnInterrupt(farewell);
  while (inbox.Take()) {
    // What an earlier sitting left unread is not about this game.
  }
  Sitting sitting(client, console, inbox, seats);
  const absl::Status status = sitting.Run();
  if (absl::IsAborted(status)) console.Say(std::string(status.message()));
  if (!sitting.finished() && !absl::IsNotFound(status)) console.Say(farewell);
  if (!status.ok()) return status;
  return sitting.rematch();
}

}  // namespace tictactoe::cli
