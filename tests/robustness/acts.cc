#include "tests/robustness/acts.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "clients/cli/session/messages.h"

namespace tictactoe::testing {
namespace {

using cli::Other;
using cli::PlayerOf;

int CodeOf(const v1::Move& move) { return move.board() * 10 + move.cell(); }

Act MoveAct(int number, const v1::Move& move) {
  return absl::StrCat("move ", number, " ", CodeOf(move));
}
Act OfferAct(v1::Mark mark, v1::OfferKind kind, int number) {
  return absl::StrCat("offer ", mark, " ", kind, " ", number);
}
Act AnswerAct(int version, bool accept) {
  return absl::StrCat(accept ? "accept " : "decline ", version);
}
Act AbortAct(v1::Mark mark) { return absl::StrCat("abort ", mark); }
Act EndAct(v1::GameResult result) { return absl::StrCat("end ", result); }

template <typename Request>
Request RequestFrom(const v1::CreateGameResponse& secrets, v1::Mark mark) {
  Request request;
  request.set_game_id(secrets.game().id());
  request.set_seat_token(mark == v1::MARK_X ? secrets.x_token() : secrets.o_token());
  return request;
}

std::optional<Choice> ChooseOtherThanAMove(const v1::Game& game,
                                           const v1::CreateGameResponse& secrets, Random& random) {
  if (game.has_offer() && random.Below(3) > 0) {
    auto answer = RequestFrom<v1::AnswerOfferRequest>(secrets, Other(game.offer().mark()));
    answer.set_offer_version(game.offer().version());
    answer.set_accept(random.Below(game.offer().kind() == v1::OFFER_KIND_DRAW ? 5 : 2) == 0);
    return Choice{answer, AnswerAct(answer.offer_version(), answer.accept())};
  }
  const v1::Mark mark = random.Below(2) == 0 ? v1::MARK_X : v1::MARK_O;
  const v1::Allow& may = PlayerOf(game, mark).may();
  const bool draw = random.Below(3) == 0;
  if ((draw ? may.draw() : may.takeback()) && random.Below(4) == 0) {
    auto offer = RequestFrom<v1::MakeOfferRequest>(secrets, mark);
    offer.set_kind(draw ? v1::OFFER_KIND_DRAW : v1::OFFER_KIND_TAKEBACK);
    offer.set_move_number(game.next_move_number());
    return Choice{offer, OfferAct(mark, offer.kind(), offer.move_number())};
  }
  if (may.abort() && random.Below(30) == 0) {
    return Choice{RequestFrom<v1::AbortGameRequest>(secrets, mark), AbortAct(mark)};
  }
  if (game.allow().adjudication() && random.Below(200) == 0) {
    v1::EndGameRequest end;
    end.set_game_id(game.id());
    end.set_owner_token(secrets.owner_token());
    end.set_result(static_cast<v1::GameResult>(1 + random.Below(4)));
    return Choice{end, EndAct(end.result())};
  }
  return std::nullopt;
}

// Follows a game's events, as a client that knows only the contract would.
struct Replay {
  std::vector<Act> Apply(const v1::Event& event) {
    switch (event.kind_case()) {
      case v1::Event::kMoved:
        moves.push_back(CodeOf(event.moved().move()));
        number = event.moved().move_number() + 1;
        if (IsBot(event.moved().mark())) return {};
        return {MoveAct(event.moved().move_number(), event.moved().move())};
      case v1::Event::kOffered:
        offer_version = event.version();
        return {
            *offers.insert(OfferAct(event.offered().mark(), event.offered().kind(), number)).first};
      case v1::Event::kDeclined:
        if (!IsBot(event.declined().mark())) return {AnswerAct(offer_version, false)};
        return {OfferAct(Other(event.declined().mark()), v1::OFFER_KIND_DRAW, number)};
      case v1::Event::kDrawAgreed: {
        // An offer in return agrees too, unless it is a repeat of one that was declined.
        const Act in_return = OfferAct(event.draw_agreed().mark(), v1::OFFER_KIND_DRAW, number);
        if (offers.contains(in_return)) return {AnswerAct(offer_version, true)};
        return {AnswerAct(offer_version, true), in_return};
      }
      case v1::Event::kTakenBack:
        return {TakeBack(event.taken_back().mark())};
      case v1::Event::kAborted:
        return {AbortAct(event.aborted().mark())};
      case v1::Event::kAdjudicated:
        return {EndAct(event.adjudicated().result())};
      default:
        return {};
    }
  }

  Act TakeBack(v1::Mark mark) {
    Act act = IsBot(Other(mark)) ? OfferAct(mark, v1::OFFER_KIND_TAKEBACK, number)
                                 : AnswerAct(offer_version, true);
    const int steps = (number % 2 == 1) == (mark == v1::MARK_X) ? 2 : 1;
    moves.resize(moves.size() - steps);
    number += steps;
    return act;
  }

  bool IsBot(v1::Mark mark) const { return PlayerOf(game, mark).bot_level() != 0; }

  const v1::Game& game;
  std::vector<int> moves = {};
  int number = 1;
  int offer_version = 0;
  std::set<Act> offers = {};
};

}  // namespace

void TurnSomeOn(v1::CreateGameRequest& request, Random& random) {
  request.set_feed(random.Below(2) == 0);
  if (request.has_time_control() && random.Below(2) == 0) {
    request.mutable_time_control()->set_forgive_outages(random.Below(2) == 0);
  }
  if (random.Below(2) == 0) return;
  v1::Allow& allow = *request.mutable_allow();
  allow.set_draw(true);
  allow.set_takeback(true);
  allow.set_abort(true);
  allow.set_adjudication(true);
  allow.set_rematch(true);
}

std::optional<Choice> Choose(const v1::Game& game, const v1::CreateGameResponse& secrets,
                             Random& random) {
  if (std::optional<Choice> other = ChooseOtherThanAMove(game, secrets, random)) return other;
  auto move = RequestFrom<v1::MakeMoveRequest>(secrets, game.turn());
  if (move.seat_token().empty()) return std::nullopt;
  *move.mutable_move() = game.legal_moves(random.Below(game.legal_moves_size()));
  move.set_move_number(game.next_move_number());
  move.set_wait_for_bot(random.Below(2) == 0);
  return Choice{move, MoveAct(move.move_number(), move.move())};
}

bool IsALostRace(const Choice& choice, const std::string& reason) {
  if (reason == "STALE_MOVE_NUMBER" || reason == "GAME_OVER") return true;
  return !choice.is_a_move() && (reason == "OFFER_PENDING" || reason == "NO_SUCH_OFFER" ||
                                 reason == "TOO_LATE" || reason == "LIMIT_REACHED");
}

v1::CreateGameResponse SwapSides(const v1::CreateGameResponse& secrets, const v1::Game& rematch) {
  v1::CreateGameResponse swapped = secrets;
  *swapped.mutable_game() = rematch;
  swapped.mutable_x_token()->swap(*swapped.mutable_o_token());
  return swapped;
}

void NoteUnmadeMove(const Choice& choice, absl::Time due_by, Story& story) {
  if (const auto* move = std::get_if<v1::MakeMoveRequest>(&choice.request)) {
    story.unmade_moves.push_back({move->move_number(), due_by});
  }
}

Sight SightOf(const v1::Game& game) {
  Sight sight = {.version = game.version(), .finished = game.state() == v1::GAME_STATE_FINISHED};
  for (const absl::string_view word : absl::StrSplit(game.record(), ' ')) {
    if (int move = 0; absl::SimpleAtoi(word, &move)) sight.moves.push_back(move);
  }
  return sight;
}

void NoteStored(const v1::GetGameResponse& stored, Story& story) {
  Replay replay = {stored.game()};
  for (const v1::Event& event : stored.events()) {
    std::vector<Act> causes = replay.Apply(event);
    story.stored.push_back({{event.version(), replay.moves}, std::move(causes)});
  }
  if (!story.stored.empty()) story.stored.back().sight = SightOf(stored.game());
  const v1::Game& game = stored.game();
  story.feed = game.feed();
  if (game.end_reason() == v1::END_REASON_TIMEOUT && game.time_control().forgive_outages()) {
    const absl::Time time = absl::FromUnixSeconds(game.update_time().seconds()) +
                            absl::Nanoseconds(game.update_time().nanos());
    story.timeout = {game.next_move_number(), time};
  }
}

}  // namespace tictactoe::testing
