#include "clients/cli/commands/play_commands.h"

#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/line/prompt.h"
#include "clients/cli/screen/game_screen.h"
#include "clients/cli/screen/menu.h"
#include "clients/cli/text/next_commands.h"
#include "clients/cli/text/picture.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {

bool PlayCommands::UsesFullScreen() const {
  return console_.attended() && console_.live() && !flags_.plain && Terminal::IsCapable();
}

absl::Status PlayCommands::Menu() {
  if (!flags_.engine.empty()) {
    return absl::InvalidArgumentError("--engine needs a command: play, host, join or resume.");
  }
  connection_.Listen(nullptr);
  Terminal terminal(flags_.ascii);
  RunMenu(terminal, connection_, flags_);
  return absl::OkStatus();
}

// It comes before any seat is taken, so that a bad command leaves nobody waiting, and no clock runs
// while the engine loads.
absl::Status PlayCommands::StartEngine(v1::Variant variant, v1::Tiebreak tiebreak) {
  if (flags_.engine.empty()) return absl::OkStatus();
  if (variant != v1::VARIANT_ULTIMATE) {
    return absl::InvalidArgumentError("--engine plays only Ultimate, and this game is classic.");
  }
  ASSIGN_OR_RETURN(auto engine, EnginePlayer::Start(flags_.engine, flags_.analysis.time));
  engine_ = std::move(engine);
  return engine_->PrepareGame(tiebreak);
}

std::string PlayCommands::OwnName() const {
  return flags_.name.empty() && engine_ ? engine_->name() : flags_.name;
}

// A script gets a player only by linking the terminal to one, and an engine is not that person.
SeatKind PlayCommands::seat_kind() const {
  const bool has_person =
      console_.attended() || flags_.game.rated() || !SavedPlayerToken(server()).empty();
  return has_person && flags_.engine.empty() ? SeatKind::kPlayers : SeatKind::kPlain;
}

// People get what they would expect, and scripts get only what they ask for.
v1::CreateGameRequest PlayCommands::NewGameRequest() const {
  v1::CreateGameRequest request = flags_.game;
  if (!flags_.allow_given && console_.attended()) TurnOn("all", request);
  return request;
}

// Names this user's seat in `request`, and returns the other.
v1::Seat& PlayCommands::Opponent(v1::CreateGameRequest& request) const {
  const bool second = own_mark() == v1::MARK_O;
  v1::Seat& own = *(second ? request.mutable_o() : request.mutable_x());
  if (!flags_.name.empty() || own.name().empty()) own.set_name(OwnName());
  return *(second ? request.mutable_x() : request.mutable_o());
}

absl::Status PlayCommands::AskName(v1::Mark mark, v1::Seat& seat) {
  const char* question =
      mark == v1::MARK_X ? "First player's name (X): " : "Second player's name (O): ";
  while (seat.name().empty()) {
    const std::optional<std::string> name = console_.Ask(question);
    if (!name) {
      console_.StopEditing();
      console_.Say("The input ended before the game began, so there is nothing to resume.");
      return absl::AbortedError("");
    }
    if (const absl::Status status = CheckName(*name); !status.ok()) {
      console_.Say(std::string(status.message()));
      continue;
    }
    if (IsMoveOrCommand(*name)) {
      std::cerr << "Took " << Quote(*name) << " as " << LetterOf(mark)
                << "'s name. To start with the moves, give --x_name and --o_name.\n";
    }
    seat.set_name(*name);
    break;
  }
  return absl::OkStatus();
}

absl::Status PlayCommands::Play() {
  v1::CreateGameRequest request = NewGameRequest();
  absl::Status status = StartEngine(request.variant(), request.tiebreak());
  RETURN_IF_ERROR(status);
  if (flags_.bot != 0 || engine_) {
    v1::Seat& opponent = Opponent(request);
    if (flags_.bot != 0) SeatBot(flags_.bot, opponent);
    return Sit(CreateSeats(client(), server(), request, seat_kind()));
  }
  // Finds out that there is no server before asking anyone's name.
  status = client().GetGame("00000000-0000-0000-0000-000000000000").status();
  if (absl::IsNotFound(status)) status = AskName(v1::MARK_X, *request.mutable_x());
  if (status.ok()) status = AskName(v1::MARK_O, *request.mutable_o());
  return status.ok() ? Sit(CreateSeats(client(), server(), request, seat_kind())) : status;
}

absl::Status PlayCommands::Host() {
  v1::CreateGameRequest request = NewGameRequest();
  RETURN_IF_ERROR(StartEngine(request.variant(), request.tiebreak()));
  Opponent(request).set_open(true);
  return Sit(CreateSeats(client(), server(), request, seat_kind()));
}

absl::Status PlayCommands::Join(const std::string& text) {
  ASSIGN_OR_RETURN(const Invitation invitation, ReadInvitation(text));
  if (!flags_.engine.empty()) {
    const absl::StatusOr<v1::Game> game = client().GetGame(invitation.game_id);
    if (absl::IsNotFound(game.status())) return NoSuchGameToJoin(server());
    RETURN_IF_ERROR(game.status());
    RETURN_IF_ERROR(StartEngine(game->variant(), game->tiebreak()));
  }
  return Sit(JoinSeat(client(), server(), invitation, OwnName(), seat_kind()));
}

absl::Status PlayCommands::Resume(const std::string& id, const std::string& linked_token) {
  v1::Mark side = flags_.side;
  if (!linked_token.empty()) {
    ASSIGN_OR_RETURN(const v1::Mark linked, KeepLinkedSeat(client(), server(), id, linked_token));
    if (side == v1::MARK_UNSPECIFIED) side = linked;
  }
  ASSIGN_OR_RETURN(Seats seats, FindSeats(client(), server(), id));
  const bool side_given = side != v1::MARK_UNSPECIFIED;
  if (side_given ? !seats.tokens.contains(side) : seats.tokens.empty()) {
    return absl::PermissionDeniedError(
        "You hold no such seat in this game. You can still watch it.");
  }
  // In a game made for one keyboard, --as says which seat is the engine's, and both are kept.
  const bool against_own_engine = !flags_.engine.empty() && seats.one_keyboard;
  if (side_given && !against_own_engine) {
    std::erase_if(seats.tokens, [&](const auto& seat) { return seat.first != side; });
  }
  RETURN_IF_ERROR(StartEngine(seats.game.variant(), seats.game.tiebreak()));
  return Sit(seats);
}

absl::Status PlayCommands::Watch(const std::string& id) {
  ASSIGN_OR_RETURN(const v1::Game game, client().GetGame(id));
  return Sit(Seats{game});
}

absl::Status PlayCommands::Sit(absl::StatusOr<Seats> seats) {
  RETURN_IF_ERROR(seats.status());
  if (engine_ && seats->game.rated()) {
    return absl::FailedPreconditionError(
        "An engine plays rated games as itself, with `tictactoe bot`.");
  }
  if (engine_) {
    seats->engine_mark = seats->tokens.size() == 1 ? seats->tokens.begin()->first : own_mark();
    if (seats->game.tiebreak() == v1::TIEBREAK_MOST_BOARDS && !engine_->knows_tiebreaks()) {
      seats->notice = "The engine has no Tiebreak option, so it is not told that most boards wins.";
    }
  }
  if (UsesFullScreen()) return SitOnScreen(*std::move(seats));
  return PlayAtPrompt(console_, connection_, flags_, *std::move(seats), engine_.get());
}

// The full screen leaves no trace, so how things stand is printed after it.
absl::Status PlayCommands::SitOnScreen(Seats seats) {
  connection_.Listen(nullptr);
  std::optional<Terminal> terminal(std::in_place, flags_.ascii);
  absl::Status status = PlayOnScreen(*terminal, connection_, flags_, seats, engine_.get());
  Console console(/*json=*/false, terminal->ascii());
  terminal.reset();

  if (CanInvite(seats)) {
    console.Say(absl::StrJoin(HowToJoin(flags_, seats), "\n"));
  } else {
    console.Say(DrawGame(seats.game, console.colour(), console.ascii()) +
                DescribeState(seats.game));
  }
  if (!IsFinished(seats.game) && !absl::IsNotFound(status)) {
    console_.Say(HowToResume(flags_, seats));
  }
  return status;
}

}  // namespace tictactoe::cli
