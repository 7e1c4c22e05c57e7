#include "service/tournaments/requests.h"

#include "absl/strings/str_cat.h"
#include "service/api/convert.h"

namespace tictactoe::service {
namespace {

// Every game must end by itself, or one player could hold up the rest for ever.
TimeControl WithClocksThatEnd(TimeControl control) {
  if (!control.limits_every_move()) {
    control.initial = absl::Minutes(5);
    control.increment = absl::Seconds(3);
  }
  if (control.first_move == absl::ZeroDuration()) {
    control.first_move = control.is_quick() ? absl::Minutes(1) : absl::Hours(24);
  }
  return control;
}

absl::StatusOr<absl::Time> ReadStartTime(const google::protobuf::Timestamp& given, absl::Time now) {
  const absl::Time time =
      absl::FromUnixSeconds(given.seconds()) + absl::Microseconds(given.nanos() / 1000);
  if (time < absl::UnixEpoch() || time > now + absl::Hours(366 * 24)) {
    return InvalidField("start_time", "Give a time since 1970, and up to a year ahead.");
  }
  return time;
}

}  // namespace

absl::StatusOr<TournamentTerms> ReadTournamentTerms(const v1::CreateTournamentRequest& request,
                                                    absl::Time now) {
  if (!v1::TournamentSystem_IsValid(request.system())) {
    return InvalidField("system", "Give TOURNAMENT_SYSTEM_SWISS or _ROUND_ROBIN.");
  }
  if (request.rounds() < 0 || request.rounds() > kMostSwissRounds) {
    return InvalidField("rounds", absl::StrCat("Give up to ", kMostSwissRounds, "."));
  }
  if (request.games_per_pairing() < 0 || request.games_per_pairing() > 2) {
    return InvalidField("games_per_pairing", "Give 1 or 2.");
  }
  const bool is_swiss = request.system() != v1::TOURNAMENT_SYSTEM_ROUND_ROBIN;
  TournamentTerms terms = {
      .system = is_swiss ? TournamentSystem::kSwiss : TournamentSystem::kRoundRobin,
      .rounds = is_swiss ? request.rounds() : 0,
      .games_per_pairing = request.games_per_pairing() == 1 ? 1 : 2,
      .rated = request.rated()};
  ASSIGN_OR_RETURN(terms.name, CheckName("name", request.name()));
  ASSIGN_OR_RETURN(terms.room, ReadRoom(request.room()));
  ASSIGN_OR_RETURN(terms.rules, ReadRules(request.variant(), request.tiebreak()));
  ASSIGN_OR_RETURN(const TimeControl control, ReadArrangedTimeControl(request.time_control()));
  terms.time_control = WithClocksThatEnd(control);
  if (request.has_start_time()) {
    ASSIGN_OR_RETURN(terms.start_time, ReadStartTime(request.start_time(), now));
  }
  return terms;
}

}  // namespace tictactoe::service
