// Draw offers and takebacks.
#include "absl/strings/str_format.h"
#include "service/game/rulings.h"

namespace tictactoe::service::rulings {
namespace {

constexpr int kMaxFailedOffers = 3;
// Takebacks would otherwise let a game grow without end.
constexpr int kMaxEventsForAnOffer = 500;

bool IsAllowed(const Game& game, OfferKind kind) {
  return kind == OfferKind::kDraw ? game.settings().allow.draw : game.settings().allow.takeback;
}

bool IsAnOffer(const Event& event) {
  return event.kind == Event::kDrawOffered || event.kind == Event::kTakebackOffered;
}

// Whether `event` is one that an offer of `kind` by `mark` makes.
bool ComesOfOffer(const Game& game, const Event& event, Mark mark, OfferKind kind) {
  const bool to_a_bot = game.IsBot(Opponent(mark));
  if (kind == OfferKind::kTakeback) {
    return event.mark == mark &&
           event.kind == (to_a_bot ? Event::kTakenBack : Event::kTakebackOffered);
  }
  if (to_a_bot) return event.kind == Event::kDrawDeclined;
  return event.mark == mark &&
         (event.kind == Event::kDrawOffered || event.kind == Event::kDrawAgreed);
}

bool AlreadyOffered(const Game& game, Mark mark, OfferKind kind, int move_number) {
  int number = game.MoveNumberAt(1);
  for (const Event& event : game.events()) {
    if (number == move_number && ComesOfOffer(game, event, mark, kind)) return true;
    number = MoveNumberAfter(event, number);
  }
  return false;
}

bool MeetsADrawOffer(const Game& game, Mark mark, OfferKind kind) {
  return kind == OfferKind::kDraw && game.offers().Stands(OfferKind::kDraw, Opponent(mark));
}

// For a game in progress that allows `kind`.
absl::Status CheckNewOffer(const Game& game, Mark mark, OfferKind kind) {
  if (const std::optional<Offer>& standing = game.offers().standing()) {
    return Refuse(Reason::kOfferPending, standing->mark == mark
                                             ? "Your offer still stands. Wait for its answer."
                                             : "The other seat's offer stands. Answer it first.");
  }
  if (kind == OfferKind::kTakeback && game.MovesToTakeBack(mark) == 0) {
    return Refuse(Reason::kNothingToTakeBack, "You have no move to take back. Play on.");
  }
  if (game.offers().failed(mark) >= kMaxFailedOffers) {
    return AtLimit("failed_offers", kMaxFailedOffers,
                   "Three of your offers have been declined or have lapsed. Play on, or resign.");
  }
  if (game.version() >= kMaxEventsForAnOffer) {
    return AtLimit("events", kMaxEventsForAnOffer,
                   "A game of 500 events takes no more offers. Play on, or resign.");
  }
  return absl::OkStatus();
}

Event AnswerTo(OfferKind kind, Mark offerer, bool accept, absl::Time now) {
  const Mark other = Opponent(offerer);
  if (kind == OfferKind::kDraw) {
    return {now, accept ? Event::kDrawAgreed : Event::kDrawDeclined, other};
  }
  return accept ? Event{now, Event::kTakenBack, offerer}
                : Event{now, Event::kTakebackDeclined, other};
}

// Whether `mark` accepted the offer made at `version`. Nothing if it never answered such an offer.
std::optional<bool> EarlierAnswer(const Game& game, Mark mark, int version) {
  if (version < 1 || version > game.version()) return std::nullopt;
  const Event& offer = game.events()[version - 1];
  if (!IsAnOffer(offer) || offer.mark == mark) return std::nullopt;
  for (const Event& event : std::span(game.events()).subspan(version)) {
    if (IsAnOffer(event)) break;
    if (event.kind == Event::kDrawAgreed || event.kind == Event::kTakenBack) return true;
    if (event.kind == Event::kDrawDeclined || event.kind == Event::kTakebackDeclined) return false;
  }
  return std::nullopt;
}

}  // namespace

Decision Rule(const Game& game, const MakeOffer& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  const OfferKind kind = command.kind;
  if (!mark) return {NotASeatToken()};
  if (!IsAllowed(game, kind)) return {NotAllowed(kind == OfferKind::kDraw ? "draw" : "takeback")};
  const int number = command.move_number != 0 ? command.move_number : game.next_move_number();
  if (AlreadyOffered(game, *mark, kind, number)) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  if (number != game.next_move_number()) return {StaleMoveNumber(game, number)};
  if (MeetsADrawOffer(game, *mark, kind)) return Append(game, {now, Event::kDrawAgreed, *mark});
  if (absl::Status status = CheckNewOffer(game, *mark, kind); !status.ok()) return {status};

  if (game.IsBot(Opponent(*mark))) {
    return Append(game, AnswerTo(kind, *mark, /*accept=*/kind == OfferKind::kTakeback, now));
  }
  return Append(
      game, {now, kind == OfferKind::kDraw ? Event::kDrawOffered : Event::kTakebackOffered, *mark});
}

Decision Rule(const Game& game, const AnswerOffer& command, absl::Time now) {
  const std::optional<Mark> mark = SeatOfToken(game, command.token);
  if (!mark) return {NotASeatToken()};
  if (EarlierAnswer(game, *mark, command.offer_version) == command.accept) return {};
  if (Decision decision = RequirePlay(game, now); !decision.answer.ok()) return decision;
  const std::optional<Offer>& offer = game.offers().standing();
  if (!offer || offer->version != command.offer_version) {
    return {Refuse(Reason::kNoSuchOffer,
                   absl::StrFormat("No offer of version %d stands: it may have lapsed or been "
                                   "answered. Get the game and look at its offer.",
                                   command.offer_version))};
  }
  if (offer->mark == *mark) {
    return {Refuse(Reason::kNoSuchOffer,
                   "That offer is your own. Wait for the other seat to answer it.")};
  }
  return Append(game, AnswerTo(offer->kind, offer->mark, command.accept, now));
}

bool MayOffer(const Game& game, Mark mark, OfferKind kind) {
  if (!IsAllowed(game, kind) || game.state() != GameState::kInProgress) return false;
  if (AlreadyOffered(game, mark, kind, game.next_move_number())) return false;
  return MeetsADrawOffer(game, mark, kind) || CheckNewOffer(game, mark, kind).ok();
}

}  // namespace tictactoe::service::rulings
