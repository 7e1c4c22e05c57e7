#include "service/api/convert.h"

#include <algorithm>

#include "tictactoe/engine/levels.h"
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
static_assert(static_cast<v1::EndReason>(EndReason::kTimeout) == v1::END_REASON_TIMEOUT);
static_assert(static_cast<v1::Outcome>(Proof::kLoss) == v1::OUTCOME_LOSS);

absl::Status UnknownEnum(absl::string_view field, int number) {
  return InvalidField(field, std::to_string(number) + " is not one of its values.");
}

absl::StatusOr<Seat> ReadSeat(const std::string& field, const v1::Seat& seat, Mark mark) {
  ASSIGN_OR_RETURN(const std::string name, CheckName(field + ".name", seat.name()));
  if (seat.has_bot_level() && (seat.bot_level() < 1 || seat.bot_level() > kMaxLevel)) {
    return InvalidField(field + ".bot_level", "Give a level from 1 to 10.");
  }
  return Seat{name.empty() ? std::string(1, Letter(mark)) : name, seat.open(), seat.bot_level()};
}

absl::StatusOr<Labels> ReadLabels(const google::protobuf::Map<std::string, std::string>& given) {
  Labels labels(given.begin(), given.end());
  RETURN_IF_ERROR(CheckLabels(labels));
  return labels;
}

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

void WritePlayer(const Game& game, Mark mark, v1::Player& out) {
  out.set_name(game.name(mark));
  out.set_open(game.IsOpen(mark));
  out.set_bot_level(game.seat(mark).bot_level);
  if (game.settings().time_control.has_bank()) Put(game.time_left(mark), *out.mutable_time_left());
}

void WriteBoard(const Game& game, v1::Game& out) {
  const Position& position = game.position();
  if (game.state() == GameState::kInProgress) {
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
  const std::vector<Move> moves = game.Moves();
  if (!moves.empty()) Put(moves.back(), *out.mutable_last_move());
  out.set_record(WriteRecord(moves));
  out.mutable_rows()->Reserve(9);
  for (std::string& row : WriteRows(position)) out.add_rows(std::move(row));
}

void WriteTimes(const Game& game, v1::Game& out) {
  const TimeControl& control = game.settings().time_control;
  if (control.has_bank()) Put(control.initial, *out.mutable_time_control()->mutable_initial());
  if (control.increment > absl::ZeroDuration())
    Put(control.increment, *out.mutable_time_control()->mutable_increment());
  if (control.per_move > absl::ZeroDuration())
    Put(control.per_move, *out.mutable_time_control()->mutable_per_move());
  if (const absl::Time time = game.turn_deadline(); time != absl::InfiniteFuture())
    Put(time, *out.mutable_turn_deadline());
  if (const absl::Time time = game.expire_time(); time != absl::InfiniteFuture())
    Put(time, *out.mutable_expire_time());
  Put(game.create_time(), *out.mutable_create_time());
  Put(game.update_time(), *out.mutable_update_time());
}

}  // namespace

absl::StatusOr<GameId> ReadGameId(const std::string& text) {
  if (const std::optional<GameId> id = GameId::Parse(text)) return *id;
  // It is not quoted, in case a secret was sent in the wrong field.
  return InvalidField("game_id", "Give a UUID, such as 123e4567-e89b-42d3-a456-426614174000.");
}

absl::StatusOr<Rules> ReadRules(v1::Variant variant, v1::Tiebreak tiebreak) {
  if (!v1::Variant_IsValid(variant)) return UnknownEnum("variant", variant);
  if (!v1::Tiebreak_IsValid(tiebreak)) return UnknownEnum("tiebreak", tiebreak);
  const Rules rules = {
      variant == v1::VARIANT_ULTIMATE ? Variant::kUltimate : Variant::kClassic,
      tiebreak == v1::TIEBREAK_MOST_BOARDS ? Tiebreak::kMostBoards : Tiebreak::kNone};
  RETURN_IF_ERROR(CheckRules(rules));
  return rules;
}

absl::StatusOr<absl::Duration> ReadDuration(absl::string_view field,
                                            const google::protobuf::Duration& duration) {
  if (duration.seconds() < 0 || duration.nanos() < 0)
    return InvalidField(field, "It cannot be negative.");
  if (duration.nanos() > 999'999'999)
    return InvalidField(field, "Its nanos must be less than a second.");
  // Rounded up to what is stored, so that a tiny span is not taken for none.
  return absl::Seconds(duration.seconds()) + absl::Microseconds((duration.nanos() + 999) / 1000);
}

absl::StatusOr<Settings> ReadSettings(const v1::CreateGameRequest& request) {
  Settings settings;
  ASSIGN_OR_RETURN(settings.rules, ReadRules(request.variant(), request.tiebreak()));
  ASSIGN_OR_RETURN(settings.seats[0], ReadSeat("x", request.x(), Mark::kX));
  ASSIGN_OR_RETURN(settings.seats[1], ReadSeat("o", request.o(), Mark::kO));
  ASSIGN_OR_RETURN(settings.opening, CheckOpening(request.opening(), settings.rules));
  ASSIGN_OR_RETURN(settings.labels, ReadLabels(request.labels()));
  const v1::TimeControl& given = request.time_control();
  TimeControl& control = settings.time_control;
  ASSIGN_OR_RETURN(control.initial, ReadDuration("time_control.initial", given.initial()));
  ASSIGN_OR_RETURN(control.increment, ReadDuration("time_control.increment", given.increment()));
  ASSIGN_OR_RETURN(control.per_move, ReadDuration("time_control.per_move", given.per_move()));
  RETURN_IF_ERROR(CheckTimeControl(control));
  return settings;
}

absl::StatusOr<ListQuery> ReadListQuery(const v1::ListGamesRequest& request) {
  ListQuery query;
  for (const int state : request.states()) {
    if (state == v1::GAME_STATE_UNSPECIFIED || !v1::GameState_IsValid(state))
      return UnknownEnum("states", state);
    query.states.insert(static_cast<GameState>(state - 1));
  }
  ASSIGN_OR_RETURN(query.labels, ReadLabels(request.labels()));
  if (request.page_size() < 0) return InvalidField("page_size", "It cannot be negative.");
  if (request.page_size() > 0) query.size = std::min(request.page_size(), 500);
  if (!request.page_token().empty()) {
    query.from = ReadPageToken(request.page_token());
    if (!query.from)
      return InvalidField("page_token", "Send the last page's next_page_token unchanged.");
  }
  return query;
}

v1::Mark ToProto(Mark mark) { return mark == Mark::kX ? v1::MARK_X : v1::MARK_O; }

void WriteGame(const Game& game, v1::Game& out) {
  out.set_id(game.id().ToString());
  out.set_variant(AfterZero<v1::Variant>(game.settings().rules.variant));
  out.set_tiebreak(AfterZero<v1::Tiebreak>(game.settings().rules.tiebreak));
  out.set_state(AfterZero<v1::GameState>(game.state()));
  if (const std::optional<Mark> winner = game.winner()) out.set_winner(ToProto(*winner));
  out.set_end_reason(static_cast<v1::EndReason>(game.end_reason()));
  out.set_version(game.version());
  out.set_next_move_number(game.next_move_number());
  for (const auto& [key, value] : game.settings().labels) (*out.mutable_labels())[key] = value;
  WritePlayer(game, Mark::kX, *out.mutable_x());
  WritePlayer(game, Mark::kO, *out.mutable_o());
  WriteBoard(game, out);
  WriteTimes(game, out);
}

void WriteEvent(const Game& game, int version, v1::Event& out) {
  const auto so_far = std::span(game.events()).first(version);
  const Event& event = so_far.back();
  out.set_version(version);
  Put(event.time, *out.mutable_time());
  switch (event.kind) {
    case Event::kCreated:
      out.mutable_created();
      break;
    case Event::kJoined:
      out.mutable_joined()->set_mark(ToProto(event.mark));
      break;
    case Event::kMoved:
      out.mutable_moved()->set_mark(ToProto(event.mark));
      Put(event.move, *out.mutable_moved()->mutable_move());
      out.mutable_moved()->set_move_number(
          static_cast<int>(std::ssize(game.settings().opening) +
                           std::ranges::count(so_far, Event::kMoved, &Event::kind)));
      break;
    case Event::kResigned:
      out.mutable_resigned()->set_mark(ToProto(event.mark));
      break;
    case Event::kTimedOut:
      out.mutable_timed_out()->set_mark(ToProto(event.mark));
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

void WriteAnalysis(const Analysis& analysis, v1::AnalyzePositionResponse& out) {
  Put(analysis.best_move(), *out.mutable_best_move());
  out.set_outcome(static_cast<v1::Outcome>(analysis.proof));
  out.set_score(analysis.score);
  out.set_best_line(WriteRecord(analysis.line));
}

}  // namespace tictactoe::service
