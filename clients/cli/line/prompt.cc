#include "clients/cli/line/prompt.h"

#include <poll.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/session/lobby.h"
#include "clients/cli/signals.h"
#include "clients/cli/text/clocks.h"
#include "clients/cli/text/next_commands.h"
#include "clients/cli/text/picture.h"
#include "clients/cli/text/words.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

using PromptCommand = void (*)(LiveGame&);

// Those that a seat can give on either turn.
constexpr auto kSeatCommands = std::to_array<std::pair<std::string_view, PromptCommand>>({
    {"resign", [](LiveGame& live) { live.Resign(); }},
    {"undo", [](LiveGame& live) { live.Undo(); }},
    {"draw", [](LiveGame& live) { live.OfferDraw(); }},
    {"accept", [](LiveGame& live) { live.Answer(true); }},
    {"decline", [](LiveGame& live) { live.Answer(false); }},
    {"abort", [](LiveGame& live) { live.Abort(); }},
    {"claim", [](LiveGame& live) { live.Claim(); }},
});
constexpr std::array kOtherCommands = {"help", "hint", "quit", "rematch", "rules"};

PromptCommand SeatCommand(const std::string& word) {
  for (const auto& [name, command] : kSeatCommands) {
    if (name == word) return command;
  }
  return nullptr;
}

class GamePrompt : public GameView {
 public:
  GamePrompt(Console& console, Connection& connection, const Seats& seats, EnginePlayer* engine)
      : console_(console),
        client_(connection.client()),
        has_engine_(engine != nullptr),
        live_(connection, seats, engine, *this) {}

  const LiveGame& live() const { return live_; }

  absl::Status Run() {
    live_.Start();
    while (going_on() && !live_.finished()) Step();
    if (live_.finished() && game().rated() && live_.seated()) {
      const std::string change =
          DescribeRatingChange(client_, live_.seats().tokens.begin()->second, game());
      if (!change.empty()) console_.Say(change);
    }
    if (going_on() && live_.May(&v1::Allow::rematch)) OfferRematch();
    console_.StopEditing();
    if (input_ended_) return absl::AbortedError("The input ended before the game did.");
    return live_.failure();
  }

 private:
  const v1::Game& game() const { return live_.game(); }
  bool going_on() const { return live_.failure().ok() && !leaving_ && !live_.rematch(); }

  void OnVersion(bool board_changed) override {
    if (console_.json()) {
      console_.SayJson(game());
    } else if (board_changed) {
      console_.Say(DrawGame(game(), console_.colour(), console_.ascii()) +
                   (live_.finished() ? DescribeState(game(), live_.latest_event()) : ""));
    }
  }

  void OnOffer(const v1::Offer& offer) override {
    const bool to_answer = live_.offer_is_to_me() && game().offer().version() == offer.version();
    console_.Say(DescribeOffer(game(), offer.mark(), offer.kind()) +
                 (to_answer ? " Type accept or decline." : ""));
  }

  void OnHint(const v1::AnalyzePositionResponse& hint) override { console_.Say(BestMove(hint)); }
  void OnRemark(const std::string& remark) override { console_.Say(remark); }

  // Only a person is told, so that a script reads the same lines whoever comes and goes.
  void OnPresence() override {
    const std::optional<absl::Duration> wait = live_.TimeToClaim();
    if (std::exchange(told_of_absence_, wait.has_value()) == wait.has_value() ||
        !console_.attended())
      return;
    const v1::Mark opponent = Other(live_.my_mark());
    if (wait) {
      console_.Say(DescribeClaim(game(), *wait) + " To do so, type claim.");
    } else if (live_.IsPresent(opponent).value_or(false)) {
      console_.Say(Who(game(), opponent) + " is here.");
    }
  }

  // A person is asked. A script must have said so already.
  void OfferRematch() {
    if (console_.attended()) {
      live_.AwaitRematch();
      while (going_on()) Step();
    } else if (ScriptSays("rematch")) {
      TakeInput();
      while (going_on() && live_.busy()) Step();
    }
  }

  // Handles one thing that has happened or one line, or waits for one.
  void Step() {
    if (live_.Advance() || TakeInput()) return;
    const bool may_answer = live_.offer_is_to_me() && !console_.PeekLine() && !console_.ended();
    const bool reading = !live_.busy() && (IsListening() || may_answer);
    console_.Wait(reading, live_.descriptors(), /*briefly=*/has_engine_);
    if (game().has_turn_deadline()) console_.RedrawPromptStart(DrawClocks(game(), live_.now()));
  }

  // Prompts, and follows the next line or the end of input. False if it is not yet time for either.
  bool TakeInput() {
    if (live_.busy()) return false;
    const bool listening = IsListening();
    console_.Prompt(DrawClocks(game(), live_.now()) + Question(), /*wants_answer=*/listening);
    if (!listening) return false;
    if (const std::optional<std::string> line = console_.TakeLine()) {
      Follow(*line);
      return true;
    }
    leaving_ = console_.ended();
    input_ended_ = leaving_ && !live_.finished();
    return leaving_;
  }

  // Piped lines wait for their turn, as a person would, unless they answer an offer.
  bool IsListening() {
    if (!live_.seated()) return false;
    if (live_.my_turn() || live_.finished()) return true;
    if (console_.typed()) return !has_engine_ || IsInForeground();
    return live_.offer_is_to_me() && (ScriptSays("accept") || ScriptSays("decline"));
  }

  // Whether `word` is the next line of input. It does not wait for one.
  bool ScriptSays(const std::string& word) {
    pollfd input = {STDIN_FILENO, POLLIN, 0};
    if (!console_.PeekLine() && poll(&input, 1, 0) == 1) console_.Read();
    return absl::AsciiStrToLower(console_.PeekLine().value_or("")) == word;
  }

  std::string Question() const {
    if (live_.finished()) return "Type rematch to play again, or press Enter to leave: ";
    if (!live_.my_turn()) return DescribeState(game()) + "... ";
    const std::string who = Who(game(), game().turn());
    if (!IsUltimate(game())) return who + ", your cell: ";
    if (game().required_board() == 0) return who + ", your board and cell: ";
    return absl::StrCat(who, ", your cell in board ", game().required_board(), ": ");
  }

  std::string HowToMove() const {
    if (!IsUltimate(game())) return "Type a free cell's number, 1 to 9.";
    if (game().required_board() == 0) return "Type a board and a cell, each 1 to 9, such as 53.";
    return absl::StrCat("Type the number of a free cell in board ", game().required_board(),
                        ", 1 to 9.");
  }

  std::string Help() const {
    const v1::Allow& allow = game().allow();
    return absl::StrCat(
        IsUltimate(game())
            ? "Win three boards in a line. The cell that you take sends your opponent to the\n"
              "board with its number; if that one is won or full, to any. Heavy frames show\n"
              "where you may play.\n"
            : "Get three in a line. ",
        HowToMove(), "\nOr type: rules, hint, ", allow.takeback() ? "undo, " : "",
        allow.draw() ? "draw, " : "", live_.May(&v1::Allow::abort) ? "abort, " : "",
        "resign, or quit (you can resume later).");
  }

  void Follow(const std::string& line) {
    const std::string word = absl::AsciiStrToLower(line);
    const Variant variant = IsUltimate(game()) ? Variant::kUltimate : Variant::kClassic;
    if (word == "rematch") {
      live_.Rematch();
    } else if (word == "quit" || (live_.finished() && word.empty())) {
      leaving_ = true;
    } else if (word == "rules") {
      console_.Say(DescribeRules(game().variant(), game().tiebreak()));
    } else if (live_.finished()) {
      console_.Say("The game is over.");
    } else if (console_.typed() && live_.offer_is_to_me() && live_.offer_is_unseen() &&
               (word == "accept" || word == "decline" || word == "draw")) {
      console_.Say("That offer has only just come. Read it, and answer again.");
    } else if (const PromptCommand command = SeatCommand(word)) {
      command(live_);
    } else if (word == "help") {
      console_.Say(Help());
    } else if (!live_.my_turn()) {
      console_.Say("It is not your turn. You can type help, resign or quit.");
    } else if (word == "hint" && game().rated()) {
      console_.Say("A rated game has no hints.");
    } else if (word == "hint") {
      live_.AskForHint();
    } else if (const auto move = ReadTypedMove(line, variant, game().required_board())) {
      live_.Play(*move);
    } else {
      console_.Say((line.empty() ? "" : Quote(line) + " is not a move. ") + HowToMove());
    }
  }

  Console& console_;
  client::Client& client_;
  const bool has_engine_;
  bool leaving_ = false;
  bool input_ended_ = false;
  bool told_of_absence_ = false;
  LiveGame live_;
};

void Invite(Console& console, const Flags& flags, const Seats& seats) {
  console.Say(absl::StrJoin(HowToJoin(flags, seats), "\n"));
  if (!console.json()) return;
  // The code stays first, for scripts that match the start of the line.
  Console::JsonFields fields = {{"joinCode", Printable(seats.join_code)}};
  if (!seats.web_url.empty()) {
    fields.emplace_back("joinUrl", Printable(InvitationLink(seats.web_url, seats.join_code)));
  }
  console.SayJson(fields);
}

}  // namespace

absl::Status PlayAtPrompt(Console& console, Connection& connection, const Flags& flags, Seats seats,
                          EnginePlayer* engine) {
  while (true) {
    const std::string farewell = HowToResume(flags, seats);
    SetFarewell(farewell);
    if (!seats.tokens.empty()) {
      console.Say("Game " + Printable(seats.game.id()) + ". Type help for help.");
    }
    if (CanInvite(seats)) Invite(console, flags, seats);

    GamePrompt prompt(console, connection, seats, engine);
    absl::Status status = prompt.Run();
    if (absl::IsAborted(status)) console.Say(std::string(status.message()));
    if (!prompt.live().finished() && !absl::IsNotFound(status)) console.Say(farewell);
    if (!status.ok() || !prompt.live().rematch()) return status;
    seats = *prompt.live().rematch();
  }
}

bool IsMoveOrCommand(const std::string& line) {
  const std::string word = absl::AsciiStrToLower(line);
  return ReadTypedMove(line, Variant::kUltimate, /*required_board=*/1) ||
         SeatCommand(word) != nullptr || std::ranges::count(kOtherCommands, word) > 0;
}

}  // namespace tictactoe::cli
