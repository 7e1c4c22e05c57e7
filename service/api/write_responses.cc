// The writing half of convert.h.
#include "service/api/convert.h"
#include "service/game/decide.h"
#include "service/play/secrets.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

// The public enums list the same values in the same order, after their zero.
template <typename Public, typename Own>
constexpr Public AfterZero(Own value) {
  return static_cast<Public>(static_cast<int>(value) + 1);
}
static_assert(AfterZero<v1::Variant>(Variant::kUltimate) == v1::VARIANT_ULTIMATE);
static_assert(AfterZero<v1::Tiebreak>(Tiebreak::kMostBoards) == v1::TIEBREAK_MOST_BOARDS);
static_assert(AfterZero<v1::GameState>(GameState::kFinished) == v1::GAME_STATE_FINISHED);
static_assert(AfterZero<v1::BoardState>(Outcome::kDrawn) == v1::BOARD_STATE_DRAWN);
static_assert(static_cast<v1::EndReason>(EndReason::kAbandoned) == v1::END_REASON_ABANDONED);
static_assert(static_cast<v1::GameResult>(Result::kAborted) == v1::GAME_RESULT_ABORTED);
static_assert(AfterZero<v1::OfferKind>(OfferKind::kTakeback) == v1::OFFER_KIND_TAKEBACK);
static_assert(AfterZero<v1::Judgement>(Judgement::kBlunder) == v1::JUDGEMENT_BLUNDER);
static_assert(static_cast<v1::Outcome>(Proof::kLoss) == v1::OUTCOME_LOSS);

// A Duration and a Timestamp have the same two fields.
template <typename Message>
void WriteMicros(int64_t micros, Message& out) {
  out.set_seconds(micros / 1'000'000);
  out.set_nanos(static_cast<int32_t>(micros % 1'000'000 * 1000));
}
void Put(absl::Duration span, google::protobuf::Duration& out) {
  WriteMicros(absl::ToInt64Microseconds(span), out);
}
void Put(absl::Time time, google::protobuf::Timestamp& out) {
  WriteMicros(absl::ToUnixMicros(time), out);
}

void Put(Move move, v1::Move& out) {
  out.set_board(move.board);
  out.set_cell(move.cell);
}

void Put(const ScoredMove& scored, v1::ScoredMove& out) {
  Put(scored.move, *out.mutable_move());
  out.set_score(scored.score);
  out.set_outcome(static_cast<v1::Outcome>(scored.proof));
}

void Put(const Allow& allow, v1::Allow& out) {
  out.set_draw(allow.draw);
  out.set_takeback(allow.takeback);
  out.set_rematch(allow.rematch);
  out.set_abort(allow.abort);
  out.set_adjudication(allow.adjudication);
  out.set_claim(allow.claim);
}

void WritePlayer(const Game& game, Mark mark, v1::Player& out) {
  out.set_name(game.name(mark));
  out.set_open(game.IsOpen(mark));
  out.set_bot_level(game.seat(mark).bot_level);
  out.set_keep_name(game.seat(mark).keep_name);
  if (const std::optional<PlayerId> player = game.player(mark))
    out.set_player_id(player->ToString());
  if (const auto& ratings = game.setup().ratings; ratings && !game.HasOpenSeat()) {
    WriteRating(game.settings().rules.variant, (*ratings)[Index(mark)], *out.mutable_rating());
  }
  if (game.settings().time_control.has_bank()) {
    Put(game.clocks().bank(mark), *out.mutable_time_left());
  }
}

void WriteBoard(const Position& position, std::span<const Move> moves, GameState state,
                v1::Game& out) {
  out.set_variant(ToProto(position.rules().variant));
  out.set_tiebreak(ToProto(position.rules().tiebreak));
  out.set_state(AfterZero<v1::GameState>(state));
  if (state == GameState::kInProgress) {
    out.set_turn(ToProto(position.turn()));
    out.set_required_board(position.required_board());
    out.mutable_legal_moves()->Reserve(position.CountMoves());
    for (const Move move : position.LegalMoves()) Put(move, *out.add_legal_moves());
  }
  if (position.rules().variant == Variant::kUltimate) {
    out.mutable_boards()->Reserve(9);
    for (const int board : Each(kAllSquares))
      out.add_boards(AfterZero<v1::BoardState>(position.BoardOutcome(board)));
  }
  if (position.over()) {
    for (const int square : Each(position.WinningLine())) out.add_winning_line(square);
  }
  if (!moves.empty()) Put(moves.back(), *out.mutable_last_move());
  out.set_record(WriteRecord(moves));
  out.mutable_rows()->Reserve(9);
  for (std::string& row : WriteRows(position)) out.add_rows(std::move(row));
}

void WriteEnding(Result result, EndReason reason, v1::Game& out) {
  if (result == Result::kXWins) out.set_winner(v1::MARK_X);
  if (result == Result::kOWins) out.set_winner(v1::MARK_O);
  out.set_end_reason(static_cast<v1::EndReason>(reason));
  out.set_result(static_cast<v1::GameResult>(result));
}

void WriteTimes(const Game& game, v1::Game& out) {
  const TimeControl& control = game.settings().time_control;
  if (control.has_clock() || (control.forgive_outages && control.forgiveness_stated)) {
    WriteTimeControl(control, *out.mutable_time_control());
  }
  const auto put_unless_never = [&](absl::Time time, auto field) {
    if (time != absl::InfiniteFuture()) Put(time, *(out.*field)());
  };
  put_unless_never(game.turn_deadline(), &v1::Game::mutable_turn_deadline);
  put_unless_never(game.join_deadline(), &v1::Game::mutable_join_deadline);
  put_unless_never(game.rematch_deadline(), &v1::Game::mutable_rematch_deadline);
  put_unless_never(game.expire_time(), &v1::Game::mutable_expire_time);
  out.set_on_first_move(out.has_turn_deadline() && game.clocks().on_first_move());
  Put(game.create_time(), *out.mutable_create_time());
  Put(game.update_time(), *out.mutable_update_time());
}

void WriteWhatIsTurnedOn(const Game& game, v1::Game& out) {
  const Settings& settings = game.settings();
  out.set_feed(settings.feed);
  out.set_rated(settings.rated);
  if (settings.tournament) out.set_tournament_id(settings.tournament->ToString());
  if (settings.join_timeout > absl::ZeroDuration()) {
    Put(settings.join_timeout, *out.mutable_join_timeout());
  }
  if (settings.allow == Allow()) return;
  Put(settings.allow, *out.mutable_allow());
  Put(May(game, Mark::kX), *out.mutable_x()->mutable_may());
  Put(May(game, Mark::kO), *out.mutable_o()->mutable_may());
  if (settings.allow.rematch) out.set_rematch_id(RematchIdOf(game.id()).ToString());
  if (const std::optional<Offer>& offer = game.offers().standing()) {
    out.mutable_offer()->set_kind(AfterZero<v1::OfferKind>(offer->kind));
    out.mutable_offer()->set_mark(ToProto(offer->mark));
    out.mutable_offer()->set_version(offer->version);
  }
}

template <typename OfferEvent>
void WriteOfferEvent(v1::Mark mark, bool draw, OfferEvent& out) {
  out.set_mark(mark);
  out.set_kind(draw ? v1::OFFER_KIND_DRAW : v1::OFFER_KIND_TAKEBACK);
}

}  // namespace

v1::Mark ToProto(Mark mark) { return mark == Mark::kX ? v1::MARK_X : v1::MARK_O; }

v1::Variant ToProto(Variant variant) { return AfterZero<v1::Variant>(variant); }

v1::Tiebreak ToProto(Tiebreak tiebreak) { return AfterZero<v1::Tiebreak>(tiebreak); }

void WriteTimeControl(const TimeControl& control, v1::TimeControl& out) {
  const absl::Duration none;
  if (control.initial > none) Put(control.initial, *out.mutable_initial());
  if (control.increment > none) Put(control.increment, *out.mutable_increment());
  if (control.per_move > none) Put(control.per_move, *out.mutable_per_move());
  if (control.first_move > none) Put(control.first_move, *out.mutable_first_move());
  out.set_forgive_outages(control.forgive_outages);
}

void WriteRating(Variant variant, const Rating& rating, v1::Rating& out) {
  out.set_variant(ToProto(variant));
  out.set_value(rating.value);
  out.set_deviation(rating.deviation);
  out.set_games(rating.games);
}

void WriteTime(absl::Time time, google::protobuf::Timestamp& out) { Put(time, out); }

void WriteGame(const Game& game, v1::Game& out) {
  out.set_id(game.id().ToString());
  WriteEnding(game.result(), game.end_reason(), out);
  out.set_version(game.version());
  out.set_next_move_number(game.next_move_number());
  for (const auto& [key, value] : game.settings().labels) (*out.mutable_labels())[key] = value;
  WritePlayer(game, Mark::kX, *out.mutable_x());
  WritePlayer(game, Mark::kO, *out.mutable_o());
  WriteBoard(game.position(), game.Moves(), game.state(), out);
  WriteTimes(game, out);
  WriteWhatIsTurnedOn(game, out);
}

void WriteEvent(const Game& game, int version, v1::Event& out) {
  const Event& event = game.events()[version - 1];
  const v1::Mark mark = ToProto(event.mark);
  out.set_version(version);
  Put(event.time, *out.mutable_time());
  switch (event.kind) {
    case Event::kCreated:
      out.mutable_created();
      break;
    case Event::kJoined:
      out.mutable_joined()->set_mark(mark);
      break;
    case Event::kMoved:
      out.mutable_moved()->set_mark(mark);
      Put(event.move, *out.mutable_moved()->mutable_move());
      out.mutable_moved()->set_move_number(game.MoveNumberAt(version - 1));
      break;
    case Event::kResigned:
      out.mutable_resigned()->set_mark(mark);
      break;
    case Event::kTimedOut:
      out.mutable_timed_out()->set_mark(mark);
      break;
    case Event::kDrawOffered:
    case Event::kTakebackOffered:
      WriteOfferEvent(mark, event.kind == Event::kDrawOffered, *out.mutable_offered());
      break;
    case Event::kDrawDeclined:
    case Event::kTakebackDeclined:
      WriteOfferEvent(mark, event.kind == Event::kDrawDeclined, *out.mutable_declined());
      break;
    case Event::kDrawAgreed:
      out.mutable_draw_agreed()->set_mark(mark);
      break;
    case Event::kTakenBack:
      out.mutable_taken_back()->set_mark(mark);
      break;
    case Event::kAborted:
      out.mutable_aborted()->set_mark(mark);
      break;
    case Event::kNoShow: {
      const bool nobody_came = game.IsOpen(Mark::kX) && game.IsOpen(Mark::kO);
      out.mutable_no_show()->set_mark(nobody_came ? v1::MARK_UNSPECIFIED : mark);
      break;
    }
    case Event::kAdjudgedWon:
    case Event::kAdjudgedDrawn:
    case Event::kAdjudgedAborted:
      out.mutable_adjudicated()->set_result(static_cast<v1::GameResult>(game.result()));
      break;
    case Event::kAbandoned:
      out.mutable_abandoned()->set_mark(mark);
      break;
    case Event::kTimeAdded:
      out.mutable_time_added()->set_mark(mark);
      Put(event.time_added, *out.mutable_time_added()->mutable_amount());
      break;
  }
}

void WritePage(const Page& page, v1::ListGamesResponse& out) {
  constexpr size_t kMaxBytes = 1 << 20;
  size_t bytes = 0;
  for (const GamePtr& game : page.games) {
    if (bytes >= kMaxBytes) {
      out.set_next_page_token(WritePageToken(ListKey::Of(*game)));
      return;
    }
    v1::Game& written = *out.add_games();
    WriteGame(*game, written);
    bytes += written.ByteSizeLong();
  }
  if (page.next) out.set_next_page_token(WritePageToken(*page.next));
}

void WriteDescription(const Position& position, std::span<const Move> moves,
                      v1::DescribePositionResponse& out) {
  out.set_position(WritePosition(position));
  if (position.over()) {
    const Ending ending = EndingOnTheBoard(position);
    WriteEnding(ending.result, ending.reason, *out.mutable_game());
    WriteBoard(position, moves, GameState::kFinished, *out.mutable_game());
    return;
  }
  WriteBoard(position, moves, GameState::kInProgress, *out.mutable_game());
  for (const Move move : position.LegalMoves()) {
    Position next = position;
    next.Play(move);
    out.add_sends_to(next.over() ? 0 : next.required_board());
  }
}

void WriteMoveTo(Move move, v1::Move& out) { Put(move, out); }

void WriteAnalysis(const Analysis& analysis, v1::AnalyzePositionResponse& out) {
  Put(analysis.best_move(), *out.mutable_best_move());
  out.set_outcome(static_cast<v1::Outcome>(analysis.proof));
  out.set_score(analysis.score);
  out.set_nodes(static_cast<int64_t>(analysis.nodes));
  out.set_best_line(WriteRecord(analysis.line));
  for (const ScoredMove& move : analysis.moves) Put(move, *out.add_moves());
}

void WriteReviewedMove(int move_number, const ReviewedMove& reviewed, v1::ReviewGameResponse& out) {
  out.set_move_number(move_number);
  Put(reviewed.played, *out.mutable_played());
  Put(reviewed.best, *out.mutable_best());
  out.set_judgement(AfterZero<v1::Judgement>(reviewed.judgement));
  out.set_line(WriteRecord(reviewed.punishment));
  out.set_accuracy(reviewed.accuracy);
}

}  // namespace tictactoe::service
