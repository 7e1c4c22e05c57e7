#include "service/game/decide.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

Decision Append(const Game& game, const Event& event, const Guest& guest = {}) {
  return {absl::OkStatus(), game.After(event, guest)};
}

absl::Status NotASeatToken() {
  return Refuse(
      Reason::kBadToken,
      "seat_token is not the token of a seat in this game. Send the one that CreateGame or "
      "JoinGame returned.");
}

absl::Status GameOver(const Game& game) {
  const std::optional<Mark> winner = game.winner();
  if (!winner) return Refuse(Reason::kGameOver, "The game is over: it was a draw.");
  return Refuse(Reason::kGameOver,
                absl::StrFormat("The game is over: %c won%s.", Letter(*winner),
                                game.end_reason() == EndReason::kTimeout ? " on time" : ""));
}

Decision Decide(const Game& game, const CheckClock& /*command*/, absl::Time now) {
  if (now < game.turn_deadline()) return {};
  return Append(game, {game.turn_deadline(), Event::kTimedOut, game.position().turn()});
}

// Refuses unless the game is in progress at `now`, first ending it if its clock has run out.
Decision RequirePlay(const Game& game, absl::Time now) {
  if (game.state() == GameState::kWaiting) {
    return {Refuse(Reason::kGameNotStarted,
                   "The game has not started. Wait until every seat is taken.")};
  }
  if (game.state() == GameState::kFinished) return {GameOver(game)};
  Decision decision = Decide(game, CheckClock{}, now);
  if (decision.next) decision.answer = GameOver(*decision.next);
  return decision;
}

bool AlreadyPlayed(const Game& game, Mark mark, Move move, int move_number) {
  int number = static_cast<int>(game.settings().opening.size());
  if (move_number >= game.next_move_number()) return false;
  for (const Event& event : game.events()) {
    if (event.kind == Event::kMoved && ++number == move_number)
      return event.mark == mark && event.move == move;
  }
  return false;
}

Reason ReasonFor(Illegal why) {
  if (why == Illegal::kBoardClosed) return Reason::kBoardClosed;
  if (why == Illegal::kWrongBoard) return Reason::kWrongBoard;
  return Reason::kCellTaken;
}

Decision Decide(const Game& game, const MakeMove& command, absl::Time now) {
  const Position& position = game.position();
  const auto* token = std::get_if<Verifier>(&command.mover);
  const std::optional<Mark> mark =
      token ? SeatOfToken(game, *token) : std::get<Mark>(command.mover);
  if (!mark) return {NotASeatToken()};
  if (!position.InRange(command.board, command.cell)) {
    return {Refuse(Reason::kMoveOutOfRange, Explain(Illegal::kOutOfRange, position, {}))};
  }
  const Move move = MoveAt(command.board, command.cell);
  if (AlreadyPlayed(game, *mark, move, command.move_number)) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  if (command.move_number != 0 && command.move_number != game.next_move_number()) {
    return {
        Refuse(Reason::kStaleMoveNumber,
               absl::StrFormat("The next move is number %d, not %d. Get the game and choose again.",
                               game.next_move_number(), command.move_number))};
  }
  if (*mark != position.turn()) {
    return {Refuse(Reason::kNotYourTurn, absl::StrFormat("It is %c's turn. Wait for that move.",
                                                         Letter(position.turn())))};
  }
  if (const std::optional<Illegal> why = position.Check(move)) {
    return {Refuse(ReasonFor(*why), Explain(*why, position, move))};
  }
  return Append(game, {now, Event::kMoved, *mark, move});
}

Decision Decide(const Game& game, const Resign& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  if (game.end_reason() == EndReason::kResignation && game.winner() != mark) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  return Append(game, {now, Event::kResigned, *mark});
}

Decision Decide(const Game& game, const Join& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfInvitation(game, command.invitation);
  if (!mark) {
    return {Refuse(Reason::kBadToken,
                   "invitation is not one of this game's. Ask its creator for it again.")};
  }
  const Verifier& token = command.guest.token;
  if (SeatOfToken(game, token) == mark) return {};
  if (!game.IsOpen(*mark)) {
    return {Refuse(Reason::kSeatTaken,
                   "Someone has already taken this seat. You can still watch the game.")};
  }
  if (SeatOfToken(game, token) || SeatOfInvitation(game, token) ||
      command.token_as_owner == game.setup().owner) {
    return {InvalidField("seat_token",
                         "It is another of this game's secrets. Choose a new random one.")};
  }
  return Append(game, {now, Event::kJoined, *mark}, command.guest);
}

}  // namespace

Decision Decide(const Game& game, const Command& command, absl::Time now) {
  // The wall clock can step back, and another replica's can be ahead.
  now = std::max(now, game.update_time());
  return std::visit([&](const auto& one) { return Decide(game, one, now); }, command);
}

std::optional<Mark> SeatOfToken(const Game& game, const Verifier& token) {
  for (const Mark mark : kMarks) {
    const std::optional<Guest>& guest = game.guest(mark);
    const bool dealt = !game.seat(mark).open && game.seat(mark).bot_level == 0;
    if (guest ? guest->token == token : dealt && game.setup().seat_secrets[Index(mark)] == token)
      return mark;
  }
  return std::nullopt;
}

std::optional<Mark> SeatOfInvitation(const Game& game, const Verifier& invitation) {
  for (const Mark mark : kMarks) {
    if (game.seat(mark).open && game.setup().seat_secrets[Index(mark)] == invitation) return mark;
  }
  return std::nullopt;
}

}  // namespace tictactoe::service
