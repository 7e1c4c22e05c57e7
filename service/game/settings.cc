#include "service/game/settings.h"

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::service {

bool IsRepeatOf(const Settings& asked, Settings stored) {
  TimeControl& control = stored.time_control;
  // Earlier releases stored games that do not forgive for requests that did not say.
  if (!asked.time_control.forgiveness_stated && !control.forgiveness_stated) {
    control.forgive_outages = asked.time_control.forgive_outages;
  }
  control.forgiveness_stated = asked.time_control.forgiveness_stated;
  return asked == stored;
}

absl::Status CheckRules(Rules rules) {
  if (rules.variant == Variant::kClassic && rules.tiebreak != Tiebreak::kNone) {
    return InvalidField("tiebreak", "Only Ultimate has a tiebreak.");
  }
  return absl::OkStatus();
}

absl::Status CheckTimeLimit(absl::string_view field, absl::Duration limit) {
  if (limit == absl::ZeroDuration()) return absl::OkStatus();
  if (limit >= absl::Milliseconds(100) && limit <= kLongestClock) return absl::OkStatus();
  return InvalidField(field, "Give from 100 ms to 30 days.");
}

absl::Status CheckTimeControl(const TimeControl& control) {
  RETURN_IF_ERROR(CheckTimeLimit("time_control.initial", control.initial));
  RETURN_IF_ERROR(CheckTimeLimit("time_control.per_move", control.per_move));
  RETURN_IF_ERROR(CheckTimeLimit("time_control.first_move", control.first_move));
  if (control.increment < absl::ZeroDuration() || control.increment > kLongestClock) {
    return InvalidField("time_control.increment", "Give from 0 to 30 days.");
  }
  if (control.increment != absl::ZeroDuration() && !control.has_bank()) {
    return InvalidField("time_control.increment", "It is added to a bank, so set initial too.");
  }
  return absl::OkStatus();
}

TimeControl WithLimitForRated(TimeControl control) {
  if (!control.limits_every_move()) control.per_move = absl::Hours(7 * 24);
  return control;
}

absl::Status CheckRated(const Settings& settings, std::array<bool, 2> is_a_players) {
  if (!settings.rated) return absl::OkStatus();
  if (!settings.opening.empty() || settings.allow.takeback || settings.allow.adjudication) {
    return InvalidField("rated",
                        "A rated game has no opening, allow.takeback or allow.adjudication.");
  }
  if (settings.seats[0].bot_level != 0 && settings.seats[1].bot_level != 0) {
    return InvalidField("rated", "A game between two bots cannot be rated.");
  }
  for (const Mark mark : kMarks) {
    const Seat& seat = settings.seats[Index(mark)];
    if (seat.open || seat.bot_level != 0 || is_a_players[Index(mark)]) continue;
    return InvalidField("rated", "Each seat needs a player_token or a bot_level, or to be open.");
  }
  return absl::OkStatus();
}

absl::Status CheckLabels(const Labels& labels) {
  if (labels.size() > 16) return InvalidField("labels", "Give at most 16.");
  for (const auto& [key, value] : labels) {
    if (key.empty() || key.size() > 63) {
      return InvalidField("labels", "The key " + Quote(key) + " must have from 1 to 63 bytes.");
    }
    if (value.size() > 256) {
      return InvalidField("labels", "The value of " + Quote(key) + " must have at most 256 bytes.");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> CheckName(absl::string_view field, const std::string& name) {
  const std::string_view trimmed = Trim(name);
  if (CountCodePoints(trimmed) > 64)
    return InvalidField(field, "A name has at most 64 characters.");
  if (!IsPrintable(trimmed)) return InvalidField(field, "A name cannot hold control characters.");
  return IsBlank(trimmed) ? "" : std::string(trimmed);
}

absl::StatusOr<std::vector<Move>> CheckOpening(const std::string& record, Rules rules) {
  Record opening = ReadRecord(record, rules);
  if (!opening.error.empty()) return InvalidField("opening", opening.error);
  if (opening.position.over())
    return InvalidField("opening", "It ends the game. Leave a move to play.");
  return std::move(opening.moves);
}

}  // namespace tictactoe::service
