#include "service/tournaments/views.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "service/api/convert.h"
#include "service/tournaments/rules.h"
#include "service/tournaments/standings.h"

namespace tictactoe::service {
namespace {

bool HasBeenMade(const StoredTournament& stored, const Pairing& pairing) {
  if (!pairing.game || !pairing.outcome.was_made) return false;
  const auto row = stored.games.find(*pairing.game);
  return row == stored.games.end() || row->second.made;
}

void WriteStanding(const Entrant& entrant, const Standing& standing, v1::Standing& out) {
  out.set_rank(standing.rank);
  out.set_points(standing.points);
  out.set_buchholz(standing.buchholz);
  out.set_sonneborn_berger(standing.sonneborn_berger);
  out.set_wins(standing.wins);
  out.set_withdrawn(!entrant.is_playing());
  out.set_bot_level(entrant.bot_level);
  out.set_first_round(entrant.first_round);
}

bool CouldBeANumberOrADate(const std::string& lower) {
  if (std::ranges::none_of(lower, absl::ascii_isdigit)) return false;
  constexpr std::array kMonths = {"jan", "feb", "mar", "apr", "may", "jun",
                                  "jul", "aug", "sep", "oct", "nov", "dec"};
  return !absl::ascii_isalpha(lower[0]) ||
         std::ranges::any_of(kMonths, [&](const char* month) { return lower.starts_with(month); });
}

// A spreadsheet runs a cell that starts like a formula, and changes one that looks like a number,
// a date or a truth value.
std::string CsvText(const std::string& text) {
  const std::string lower = absl::AsciiStrToLower(text);
  const bool starts_with_a_sign = !text.empty() && absl::ascii_ispunct(text[0]);
  const bool starts_with_a_wide_sign = text.starts_with("\xEF\xBC");  // U+FF00 to U+FF3F.
  const bool could_be_read = starts_with_a_sign || starts_with_a_wide_sign || lower == "true" ||
                             lower == "false" || CouldBeANumberOrADate(lower);
  return absl::StrCat("\"", could_be_read ? "'" : "", absl::StrReplaceAll(text, {{"\"", "\"\""}}),
                      "\"");
}

}  // namespace

void WriteHead(const TournamentHead& head, v1::Tournament& out) {
  const TournamentTerms& terms = head.terms;
  out.set_id(head.id.ToString());
  out.set_state(static_cast<v1::TournamentState>(static_cast<int>(head.state) + 1));
  out.set_name(terms.name);
  out.set_system(static_cast<v1::TournamentSystem>(static_cast<int>(terms.system) + 1));
  out.set_rounds(head.rounds);
  out.set_round(head.round);
  out.set_games_per_pairing(terms.games_per_pairing);
  if (terms.start_time != absl::InfiniteFuture())
    WriteTime(terms.start_time, *out.mutable_start_time());
  out.set_variant(ToProto(terms.rules.variant));
  out.set_tiebreak(ToProto(terms.rules.tiebreak));
  WriteTimeControl(terms.time_control, *out.mutable_time_control());
  out.set_rated(terms.rated);
  out.set_player_count(head.player_count);
  WriteTime(head.created, *out.mutable_create_time());
}

absl::Status WriteTournament(SqlConnection& sql, const Directory& directory,
                             const StoredTournament& stored, v1::Tournament& out) {
  const Tournament& tournament = stored.tournament;
  WriteHead(tournament, out);
  std::vector<PlayerId> players;
  std::vector<std::string> ids;
  for (int place = 0; const Entrant& entrant : tournament.entrants) {
    if (entrant.player) players.push_back(*entrant.player);
    ids.push_back(PublicIdOf(tournament, place++).ToString());
  }
  Profiles profiles;
  if (!players.empty()) {
    ASSIGN_OR_RETURN(profiles, directory.find_players(sql, players));
  }
  for (const Standing& standing : StandingsOf(tournament)) {
    const Entrant& entrant = tournament.entrants[standing.entrant];
    const v1::Profile& profile = profiles[entrant.player.value_or(PlayerId())];
    v1::Standing& written = *out.add_standings();
    WriteStanding(entrant, standing, written);
    written.set_player_id(ids[standing.entrant]);
    written.set_name(profile.name());
    written.set_engine(profile.engine());
  }
  for (const Pairing& pairing : tournament.pairings) {
    v1::Pairing& written = *out.add_pairings();
    written.set_round(pairing.round);
    written.set_x_id(ids[pairing.x]);
    if (!pairing.is_bye()) written.set_o_id(ids[pairing.o]);
    if (HasBeenMade(stored, pairing)) written.set_game_id(pairing.game->ToString());
    written.set_result(static_cast<v1::GameResult>(pairing.result()));
    written.set_corrected(pairing.correction != Result::kNone);
    written.set_forfeit(pairing.outcome.absent && !written.corrected());
  }
  return absl::OkStatus();
}

absl::Status WriteBoards(SqlConnection& sql, const Retention& retention,
                         const StoredTournament& stored,
                         google::protobuf::RepeatedPtrField<v1::Game>& out) {
  std::vector<GameId> ids;
  bool first_was_made = false;
  for (const Pairing& pairing : stored.tournament.pairings) {
    if (pairing.round != stored.tournament.round) continue;
    const bool was_made = HasBeenMade(stored, pairing);
    if (was_made && pairing.is_return && first_was_made) ids.pop_back();
    if (was_made) ids.push_back(*pairing.game);
    first_was_made = was_made;
  }
  ASSIGN_OR_RETURN(const auto games, LoadGames(sql, ids, retention));
  for (const absl::StatusOr<GamePtr>& game : games) {
    if (game.ok()) WriteGame(**game, *out.Add());
  }
  return absl::OkStatus();
}

std::string StandingsAsCsv(const v1::Tournament& tournament) {
  std::string csv =
      "\xEF\xBB\xBF"
      "Rank,Name,Points,Buchholz,Sonneborn-Berger,Wins,Withdrawn\r\n";
  for (const v1::Standing& standing : tournament.standings()) {
    const std::string name = standing.bot_level() == 0
                                 ? CsvText(standing.name())
                                 : absl::StrCat("Computer level ", standing.bot_level());
    absl::StrAppendFormat(&csv, "%d,%s,%g,%g,%g,%d,%s\r\n", standing.rank(), name,
                          standing.points(), standing.buchholz(), standing.sonneborn_berger(),
                          standing.wins(), standing.withdrawn() ? "yes" : "no");
  }
  return csv;
}

}  // namespace tictactoe::service
