// The reading half of convert.h.
#include <algorithm>

#include "absl/strings/ascii.h"
#include "service/api/convert.h"
#include "tictactoe/engine/levels.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

absl::Status UnknownEnum(absl::string_view field, int number) {
  return InvalidField(field, std::to_string(number) + " is not one of its values.");
}

absl::StatusOr<Seat> ReadSeat(const std::string& field, const v1::Seat& seat, Mark mark) {
  ASSIGN_OR_RETURN(const std::string name, CheckName(field + ".name", seat.name()));
  if (seat.has_bot_level() && (seat.bot_level() < 1 || seat.bot_level() > kMaxLevel)) {
    return InvalidField(field + ".bot_level", "Give a level from 1 to 10.");
  }
  if (!seat.player_token().empty() && (seat.open() || seat.has_bot_level())) {
    return InvalidField(field + ".player_token", "A player's seat is neither open nor a bot's.");
  }
  return Seat{name.empty() ? std::string(1, Letter(mark)) : name, seat.open(), seat.bot_level(),
              seat.open() && seat.keep_name()};
}

absl::StatusOr<TimeControl> ReadTimeControl(const v1::TimeControl& given) {
  TimeControl control = {.forgive_outages = given.forgive_outages(),
                         .forgiveness_stated = given.has_forgive_outages()};
  ASSIGN_OR_RETURN(control.initial, ReadDuration("time_control.initial", given.initial()));
  ASSIGN_OR_RETURN(control.increment, ReadDuration("time_control.increment", given.increment()));
  ASSIGN_OR_RETURN(control.per_move, ReadDuration("time_control.per_move", given.per_move()));
  ASSIGN_OR_RETURN(control.first_move, ReadDuration("time_control.first_move", given.first_move()));
  RETURN_IF_ERROR(CheckTimeControl(control));
  return control;
}

}  // namespace

absl::StatusOr<GameId> ReadId(absl::string_view field, const std::string& text) {
  if (const std::optional<GameId> id = GameId::Parse(text)) return *id;
  // It is not quoted, in case a secret was sent in the wrong field.
  return InvalidField(field, "Give a UUID, such as 123e4567-e89b-42d3-a456-426614174000.");
}

absl::StatusOr<std::string> ReadRoom(const std::string& name) {
  ASSIGN_OR_RETURN(const std::string room, CheckName("room", name));
  // A name that shows nothing must not be taken for the public room's.
  if (room.empty() && !name.empty()) return InvalidField("room", "Give a name, or leave it out.");
  return absl::AsciiStrToLower(room);
}

absl::StatusOr<TimeControl> ReadArrangedTimeControl(const v1::TimeControl& given) {
  ASSIGN_OR_RETURN(TimeControl control, ReadTimeControl(given));
  control.forgive_outages = control.forgive_outages || !control.forgiveness_stated;
  control.forgiveness_stated = false;
  return control;
}

absl::StatusOr<Variant> ReadVariant(v1::Variant variant) {
  ASSIGN_OR_RETURN(const Rules rules, ReadRules(variant, v1::TIEBREAK_UNSPECIFIED));
  return rules.variant;
}

absl::StatusOr<int> ReadPageSize(int given) {
  if (given < 0) return InvalidField("page_size", "It cannot be negative.");
  return given == 0 ? ListQuery().size : std::min(given, 500);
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

absl::StatusOr<OfferKind> ReadOfferKind(v1::OfferKind kind) {
  if (kind == v1::OFFER_KIND_DRAW) return OfferKind::kDraw;
  if (kind == v1::OFFER_KIND_TAKEBACK) return OfferKind::kTakeback;
  return InvalidField("kind", "Give OFFER_KIND_DRAW or OFFER_KIND_TAKEBACK.");
}

absl::StatusOr<Result> ReadResult(v1::GameResult result) {
  if (result != v1::GAME_RESULT_UNSPECIFIED && v1::GameResult_IsValid(result)) {
    return static_cast<Result>(result);
  }
  return InvalidField("result", "Give GAME_RESULT_X_WINS, _O_WINS, _DRAW or _ABORTED.");
}

absl::StatusOr<Labels> ReadLabels(const google::protobuf::Map<std::string, std::string>& given) {
  Labels labels(given.begin(), given.end());
  RETURN_IF_ERROR(CheckLabels(labels));
  return labels;
}

absl::StatusOr<Settings> ReadSettings(const v1::CreateGameRequest& request) {
  Settings settings;
  ASSIGN_OR_RETURN(settings.rules, ReadRules(request.variant(), request.tiebreak()));
  ASSIGN_OR_RETURN(settings.seats[0], ReadSeat("x", request.x(), Mark::kX));
  ASSIGN_OR_RETURN(settings.seats[1], ReadSeat("o", request.o(), Mark::kO));
  ASSIGN_OR_RETURN(settings.opening, CheckOpening(request.opening(), settings.rules));
  ASSIGN_OR_RETURN(settings.labels, ReadLabels(request.labels()));
  ASSIGN_OR_RETURN(settings.time_control, ReadTimeControl(request.time_control()));
  if (request.rated()) settings.time_control = WithLimitForRated(settings.time_control);
  ASSIGN_OR_RETURN(settings.join_timeout, ReadDuration("join_timeout", request.join_timeout()));
  RETURN_IF_ERROR(CheckTimeLimit("join_timeout", settings.join_timeout));
  const v1::Allow& allow = request.allow();
  settings.allow = {.draw = allow.draw(),
                    .takeback = allow.takeback(),
                    .rematch = allow.rematch(),
                    .abort = allow.abort(),
                    .adjudication = allow.adjudication(),
                    .claim = allow.claim()};
  if (TimeControl& control = settings.time_control; !control.forgiveness_stated) {
    control.forgive_outages = control.has_clock() || settings.join_timeout > absl::ZeroDuration();
  }
  settings.feed = request.feed();
  settings.rated = request.rated();
  RETURN_IF_ERROR(CheckRated(
      settings, {!request.x().player_token().empty(), !request.o().player_token().empty()}));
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
  ASSIGN_OR_RETURN(query.size, ReadPageSize(request.page_size()));
  if (!request.page_token().empty()) {
    query.from = ReadPageToken(request.page_token());
    if (!query.from)
      return InvalidField("page_token", "Send the last page's next_page_token unchanged.");
  }
  return query;
}

}  // namespace tictactoe::service
