#include "service/game/game.h"

#include <algorithm>

namespace tictactoe::service {

Game::Game(std::shared_ptr<const Setup> setup, absl::Time created)
    : setup_(std::move(setup)),
      events_{{created}},
      position_(settings().rules),
      next_move_number_(MoveNumberAt(1)),
      clocks_(settings().time_control) {
  for (const Move move : settings().opening) position_.Play(move);
  StartTurn(created);  // The wait for an open seat is timed as a turn is.
  StartIfSeated(created);
}

Game::Game(const Game& game, size_t room_for_events)
    : setup_(game.setup_),
      guests_(game.guests_),
      retention_(game.retention_),
      position_(game.position_),
      next_move_number_(game.next_move_number_),
      clocks_(game.clocks_),
      offers_(game.offers_),
      state_(game.state_),
      ending_(game.ending_) {
  events_.reserve(room_for_events);
  events_ = game.events_;
}

Game Game::After(const Event& event, const Guest& guest) const {
  Game next(*this, events_.size() + 1);
  next.Apply(event, guest);
  return next;
}

bool Game::Allows(const Event& event) const {
  if (event.time < update_time() || state_ == GameState::kFinished) return false;
  switch (event.kind) {
    case Event::kJoined:
      return IsOpen(event.mark);
    case Event::kTimedOut:
    case Event::kNoShow:
      return event == EventAtDeadline();
    case Event::kTimeAdded:
      return forgives_outages() && event.mark == awaited();
    case Event::kAborted:
      return settings().allow.abort || has_players();  // An erasure needs no leave.
    case Event::kAdjudgedWon:
    case Event::kAdjudgedDrawn:
    case Event::kAdjudgedAborted:
      return true;  // Nor does an admin.
    default:
      return state_ == GameState::kInProgress && AllowsInPlay(event);
  }
}

bool Game::AllowsInPlay(const Event& event) const {
  const Allow& allow = settings().allow;
  const Mark other = Opponent(event.mark);
  switch (event.kind) {
    case Event::kMoved:
      return event.mark == position_.turn() && !position_.Check(event.move);
    case Event::kResigned:
      return true;
    case Event::kAbandoned:
      return allow.claim && event.mark == position_.turn();
    case Event::kDrawOffered:
      return allow.draw && !offers_.standing();
    case Event::kTakebackOffered:
      return allow.takeback && !offers_.standing() && MovesToTakeBack(event.mark) > 0;
    case Event::kDrawDeclined:
      return allow.draw && (IsBot(event.mark) || offers_.Stands(OfferKind::kDraw, other));
    case Event::kTakebackDeclined:
      return offers_.Stands(OfferKind::kTakeback, other);
    case Event::kDrawAgreed:
      return offers_.Stands(OfferKind::kDraw, other);
    case Event::kTakenBack:
      return allow.takeback && MovesToTakeBack(event.mark) > 0 &&
             (IsBot(other) || offers_.Stands(OfferKind::kTakeback, event.mark));
    default:
      return false;
  }
}

void Game::Apply(const Event& event, const Guest& guest) {
  events_.push_back(event);
  next_move_number_ = MoveNumberAfter(event, next_move_number_);
  offers_.Apply(event, version());
  switch (event.kind) {
    case Event::kJoined:
      guests_[Index(event.mark)] = guest;
      StartIfSeated(event.time);
      break;
    case Event::kMoved:
      Play(event);
      break;
    case Event::kTakenBack:
      TakeBack(event);
      break;
    case Event::kTimeAdded:
      clocks_.GiveBack(event.time_added, event.time);
      break;
    default:
      if (const std::optional<Ending> ending = EndingBy(event)) End(event.time, *ending);
  }
}

void Game::StartIfSeated(absl::Time now) {
  if (HasOpenSeat()) return;
  state_ = GameState::kInProgress;
  StartTurn(now);
}

void Game::StartTurn(absl::Time now) {
  clocks_.StartTurn(settings().time_control, now, /*first=*/moves_past_opening() < 2);
}

void Game::Play(const Event& event) {
  if (settings().allow.takeback) clocks_.RememberBanks();
  clocks_.FinishTurn(settings().time_control, event.mark, event.time);
  position_.Play(event.move);
  StartTurn(event.time);
  if (position_.over()) End(event.time, EndingOnTheBoard(position_));
}

void Game::TakeBack(const Event& event) {
  clocks_.RestoreBanks(MovesToTakeBack(event.mark));
  position_ = Position(settings().rules);
  for (const Move move : Moves()) position_.Play(move);
  StartTurn(event.time);
}

void Game::End(absl::Time now, const Ending& ending) {
  if (state_ == GameState::kInProgress)
    clocks_.Stop(settings().time_control, position_.turn(), now);
  offers_.Withdraw();
  state_ = GameState::kFinished;
  ending_ = ending;
}

Game Game::At(int version) const {
  Game past(setup_, create_time());
  past.CatchUp(*this, version);
  return past;
}

Game Game::WithoutNamesOrLabels() const {
  const auto setup = std::make_shared<Setup>(*setup_);
  setup->request_id.clear();
  setup->settings.labels.clear();
  setup->settings.tournament.reset();  // Its pairings would give the names.
  Game anonymous = *this;
  anonymous.setup_ = setup;
  for (size_t seat = 0; seat < guests_.size(); ++seat) {
    setup->settings.seats[seat].name = Settings().seats[seat].name;
    if (guests_[seat]) anonymous.guests_[seat]->name.clear();
  }
  return anonymous.WithoutPlayers();
}

Game Game::WithoutPlayer(Mark mark) const { return WithHolder(mark, "", Verifier::OfNobody()); }

Game Game::WithoutPlayers() const {
  Game anonymous = *this;
  for (const Mark mark : kMarks) {
    if (player(mark)) anonymous = anonymous.WithoutPlayer(mark);
  }
  return anonymous;
}

Game Game::WithName(Mark mark, const std::string& name) const {
  return WithHolder(mark, name, std::nullopt);
}

// The name that the creator gave an open seat may be its guest's too, so both are replaced.
Game Game::WithHolder(Mark mark, const std::string& name, std::optional<Verifier> token) const {
  const size_t place = Index(mark);
  const auto setup = std::make_shared<Setup>(*setup_);
  setup->settings.seats[place].name = name.empty() ? Settings().seats[place].name : name;
  if (token && setup->seat_secrets[place].is_a_players()) setup->seat_secrets[place] = *token;
  Game changed = *this;
  changed.setup_ = setup;
  if (std::optional<Guest>& joined = changed.guests_[place]) {
    joined = Guest{.name = "", .token = token.value_or(joined->token)};
  }
  return changed;
}

Game Game::WithRatings(const std::array<Rating, 2>& ratings) const {
  const auto setup = std::make_shared<Setup>(*setup_);
  setup->ratings = ratings;
  Game rated = *this;
  rated.setup_ = setup;
  return rated;
}

Game Game::Redated(absl::Time now) const {
  const absl::Duration leap = update_time() - now;
  Game dated = *this;
  for (size_t i = 0; i < events_.size(); ++i) {
    if (events_[i].time <= now) continue;
    Event& event = dated.events_[i];
    event.time -= leap;
    if (i == 0) continue;
    event.time = std::max(event.time, dated.events_[i - 1].time);
    event.time_added = std::min(event.time_added, event.time - dated.events_[i - 1].time);
  }
  return dated.At(version());
}

void Game::CatchUp(const Game& later, int version) {
  retention_ = later.retention_;
  if (later.setup_->ratings && !setup_->ratings) setup_ = later.setup_;
  events_.reserve(later.events_.size());
  const Guest nobody;
  while (this->version() < version) {
    const Event& event = later.events_[events_.size()];
    const std::optional<Guest>& joined = later.guest(event.mark);
    Apply(event, joined ? *joined : nobody);
  }
}

int Game::MoveNumberAt(int version) const {
  int number = static_cast<int>(settings().opening.size()) + 1;
  for (int i = 0; i < version; ++i) number = MoveNumberAfter(events_[i], number);
  return number;
}

std::vector<Move> Game::Moves() const {
  std::vector<Move> moves = settings().opening;
  moves.reserve(moves.size() + events_.size());
  for (const Event& event : events_) {
    if (event.kind == Event::kMoved) moves.push_back(event.move);
    if (event.kind != Event::kTakenBack) continue;
    moves.pop_back();
    if (kMarks[moves.size() % 2] != event.mark) moves.pop_back();
  }
  return moves;
}

int Game::MovesToTakeBack(Mark mark) const {
  const int moves = position_.turn() == mark ? 2 : 1;
  return moves <= moves_past_opening() ? moves : 0;
}

bool Game::was_played() const {
  return std::ranges::find(events_, Event::kMoved, &Event::kind) != events_.end();
}

int Game::moves_past_opening() const {
  return position_.moves_played() - static_cast<int>(settings().opening.size());
}

const Verifier* Game::token(Mark mark) const {
  if (const std::optional<Guest>& joined = guest(mark)) return &joined->token;
  if (IsBot(mark) || (seat(mark).open && !setup_->origin)) return nullptr;
  return &setup_->seat_secrets[Index(mark)];
}

std::optional<PlayerId> Game::player(Mark mark) const {
  const Verifier* seated = token(mark);
  return seated != nullptr ? seated->player() : std::nullopt;
}

bool Game::has_players() const {
  return std::ranges::any_of(
      kMarks, [this](Mark mark) { return token(mark) != nullptr && token(mark)->is_a_players(); });
}

const std::string& Game::name(Mark mark) const {
  const std::optional<Guest>& joined = guest(mark);
  return joined && !joined->name.empty() ? joined->name : seat(mark).name;
}

int Game::bot_to_move() const {
  return state() == GameState::kInProgress ? seat(position_.turn()).bot_level : 0;
}

absl::Time Game::turn_deadline() const {
  if (state_ != GameState::kInProgress) return absl::InfiniteFuture();
  return clocks_.Deadline(settings().time_control, position_.turn());
}

Mark Game::awaited() const {
  if (state_ != GameState::kWaiting) return position_.turn();
  return IsOpen(Mark::kX) ? Mark::kX : Mark::kO;
}

bool Game::forgives_outages() const {
  return settings().time_control.forgive_outages && deadline() != absl::InfiniteFuture();
}

absl::Time Game::join_deadline() const {
  if (state_ != GameState::kWaiting) return absl::InfiniteFuture();
  const absl::Time began = clocks_.turn_began();
  if (settings().join_timeout > absl::ZeroDuration()) return began + settings().join_timeout;
  return setup_->origin ? began + kRematchTime : absl::InfiniteFuture();
}

absl::Time Game::rematch_deadline() const {
  if (!settings().allow.rematch || state_ != GameState::kFinished) return absl::InfiniteFuture();
  const bool never_had_both = HasOpenSeat() && !setup_->origin;
  const bool one_was_erased = std::ranges::any_of(kMarks, [this](Mark mark) {
    return token(mark) != nullptr && *token(mark) == Verifier::OfNobody();
  });
  return never_had_both || one_was_erased ? absl::InfiniteFuture() : update_time() + kRematchTime;
}

Event Game::EventAtDeadline() const {
  const bool never_came = state_ == GameState::kWaiting || clocks_.on_first_move();
  return {deadline(), never_came ? Event::kNoShow : Event::kTimedOut, awaited()};
}

absl::Time Game::expire_time() const {
  const bool kept = retention_ == absl::ZeroDuration() || deadline() != absl::InfiniteFuture();
  return kept ? absl::InfiniteFuture() : update_time() + retention_;
}

}  // namespace tictactoe::service
