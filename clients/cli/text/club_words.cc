#include "clients/cli/text/club_words.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "clients/cli/session/messages.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

std::string PlayersName(const std::string& name, bool engine) {
  return (name.empty() ? "Anonymous" : Printable(name)) + (engine ? " [engine]" : "");
}

std::string EntrantsName(const v1::Standing& standing) {
  if (standing.bot_level() > 0) return absl::StrCat("Computer, level ", standing.bot_level());
  return PlayersName(standing.name(), standing.engine());
}

std::string SpanText(const google::protobuf::Duration& given) {
  const int64_t day = absl::ToInt64Seconds(absl::Hours(24));
  if (given.seconds() > 0 && given.seconds() % day == 0)
    return absl::StrCat(given.seconds() / day, "d");
  return absl::FormatDuration(Span(given));
}

std::string ScoreText(const v1::Pairing& pairing) {
  static constexpr std::array kScores = {" ... ", " 1-0 ", " 0-1 ", "draw ", " 0-0 "};
  return kScores[std::clamp<int>(pairing.result(), 0, kScores.size() - 1)];
}

}  // namespace

std::string RatingText(const v1::Rating& rating) {
  return absl::StrFormat("%.0f%s", rating.value(), rating.deviation() > 110 ? "?" : "");
}

std::string NameAndRating(const v1::Profile& profile, v1::Variant variant) {
  const auto rating = std::ranges::find(profile.ratings(), variant, &v1::Rating::variant);
  return absl::StrCat(PlayersName(profile.name(), profile.engine()), " (",
                      rating == profile.ratings().end() ? "unrated" : RatingText(*rating), ")");
}

std::string TermsText(v1::Variant variant, v1::Tiebreak tiebreak, const v1::TimeControl& control,
                      bool rated) {
  std::string text = variant == v1::VARIANT_ULTIMATE ? "Ultimate" : "Classic";
  if (tiebreak == v1::TIEBREAK_MOST_BOARDS) text += " (most boards)";
  if (control.has_initial()) text += " " + SpanText(control.initial());
  if (control.has_increment()) text += "+" + SpanText(control.increment());
  if (control.has_per_move()) text += " " + SpanText(control.per_move()) + "/move";
  if (!control.has_initial() && !control.has_per_move()) text += ", no clock";
  return rated ? text + ", rated" : text;
}

std::string DescribeClosing(const v1::Seek& seek) {
  if (seek.state() == v1::SEEK_STATE_DECLINED) return "Your challenge was declined.";
  if (seek.state() == v1::SEEK_STATE_CANCELLED) return "Your seek was taken back.";
  return "Your seek has lapsed: you were away, or began another quick game.";
}

std::string SummarizeTournament(const v1::Tournament& tournament) {
  std::string stage = absl::StrCat("round ", tournament.round(), " of ", tournament.rounds());
  if (tournament.state() == v1::TOURNAMENT_STATE_FINISHED) stage = "finished";
  if (tournament.state() == v1::TOURNAMENT_STATE_OPEN) stage = "not started";
  if (tournament.state() == v1::TOURNAMENT_STATE_OPEN && tournament.has_start_time()) {
    stage = absl::FormatTime("starts %b %d %H:%M", Moment(tournament.start_time()),
                             absl::LocalTimeZone());
  }
  return absl::StrCat(tournament.name().empty() ? "Tournament" : Printable(tournament.name()), ": ",
                      stage, ", ", tournament.player_count(), " in, ",
                      tournament.system() == v1::TOURNAMENT_SYSTEM_SWISS ? "Swiss" : "round robin",
                      ", ", TermsOf(tournament));
}

std::string DescribeTournament(const v1::Tournament& tournament) {
  std::string text = SummarizeTournament(tournament);
  if (!tournament.standings().empty()) text += "\nRank Points Buchholz    S-B  Player";
  std::map<std::string, std::string> names;
  for (const v1::Standing& row : tournament.standings()) {
    names[row.player_id()] = EntrantsName(row);
    absl::StrAppendFormat(&text, "\n%4d %6g %8g %6g  %s %s%s", row.rank(), row.points(),
                          row.buchholz(), row.sonneborn_berger(),
                          Printable(row.player_id().substr(0, 8)), names[row.player_id()],
                          row.withdrawn() ? " (withdrawn)" : "");
  }
  if (tournament.round() > 0) absl::StrAppend(&text, "\nRound ", tournament.round());
  for (const v1::Pairing& pairing : tournament.pairings()) {
    if (pairing.round() != tournament.round()) continue;
    if (pairing.o_id().empty()) {
      absl::StrAppendFormat(&text, "\n%8s  bye  %s", "", names[pairing.x_id()]);
      continue;
    }
    absl::StrAppendFormat(&text, "\n%8s %s %s vs %s%s%s", Printable(pairing.game_id().substr(0, 8)),
                          ScoreText(pairing), names[pairing.x_id()], names[pairing.o_id()],
                          pairing.forfeit() ? " (forfeit)" : "",
                          pairing.corrected() ? " (corrected)" : "");
  }
  return text;
}

}  // namespace tictactoe::cli
