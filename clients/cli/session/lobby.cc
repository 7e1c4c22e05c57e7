#include "clients/cli/session/lobby.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/club_words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

template <typename Request>
Request AboutSeek(const std::string& token, const std::string& id) {
  Request request;
  request.set_player_token(token);
  request.set_seek_id(id);
  return request;
}

}  // namespace

std::vector<LobbyRow> RowsOf(const v1::WatchLobbyResponse& lobby,
                             const v1::WatchPlayerResponse& me) {
  std::vector<LobbyRow> rows;
  const auto is_own = [&me](const v1::Seek& seek) {
    return seek.player().id() == me.profile().id();
  };
  for (const v1::Seek& seek : me.seeks()) {
    if (seek.state() != v1::SEEK_STATE_OPEN) continue;
    std::string start = NameAndRating(seek.player(), seek.variant()) + " challenges you";
    if (is_own(seek)) start = "You are looking for a game";
    if (is_own(seek) && seek.has_opponent())
      start = "You challenge " + NameAndRating(seek.opponent(), seek.variant());
    rows.push_back({is_own(seek) ? LobbyRow::kOwnSeek : LobbyRow::kChallenge, seek.id(),
                    start + ": " + TermsOf(seek)});
  }
  for (const v1::Seek& seek : lobby.seeks()) {
    if (is_own(seek)) continue;
    rows.push_back(
        {LobbyRow::kSeek, seek.id(),
         NameAndRating(seek.player(), seek.variant()) + " is waiting: " + TermsOf(seek)});
  }
  for (const v1::Tournament& tournament : lobby.tournaments()) {
    rows.push_back({LobbyRow::kTournament, tournament.id(), SummarizeTournament(tournament)});
  }
  for (const v1::Game& game : lobby.games()) {
    rows.push_back({LobbyRow::kGame, game.id(),
                    Printable(absl::StrCat(game.x().name(), " is playing ", game.o().name(), ": ",
                                           TermsOf(game)))});
  }
  std::ranges::stable_sort(rows, {}, &LobbyRow::kind);
  return rows;
}

std::string DescribeCrowd(const v1::WatchLobbyResponse& lobby, const v1::WatchPlayerResponse& me) {
  const auto is_own = [&me](const v1::Seek& seek) {
    return seek.player().id() == me.profile().id();
  };
  const int64_t others = lobby.seek_count() - std::ranges::count_if(lobby.seeks(), is_own);
  const int games = lobby.game_count();
  return absl::StrCat(others == 0 ? "Nobody else is waiting. " : absl::StrCat(others, " waiting. "),
                      games == 0 ? "No" : absl::StrCat(games),
                      games > 1 ? " games are" : " game is", " being played.");
}

v1::CreateSeekRequest SeekLike(const v1::CreateGameRequest& game, const std::string& room) {
  v1::CreateSeekRequest seek;
  seek.set_variant(game.variant());
  seek.set_tiebreak(game.tiebreak());
  *seek.mutable_time_control() = game.time_control();
  seek.set_rated(game.rated());
  seek.set_room(room);
  return seek;
}

absl::StatusOr<std::string> AcceptSeek(client::Client& client, const std::string& token,
                                       const std::string& id) {
  ASSIGN_OR_RETURN(const auto accepted,
                   client.AcceptSeek(AboutSeek<v1::AcceptSeekRequest>(token, id)));
  return accepted.game().id();
}

absl::StatusOr<std::string> CancelSeek(client::Client& client, const std::string& token,
                                       const std::string& id) {
  ASSIGN_OR_RETURN(const auto cancelled,
                   client.CancelSeek(AboutSeek<v1::CancelSeekRequest>(token, id)));
  return cancelled.seek().game_id();
}

std::string TakeTournamentGame(const v1::WatchPlayerResponse& me, const std::string& tournament,
                               std::set<std::string>& opened) {
  for (const v1::Game& game : me.games()) {
    if (game.tournament_id() == tournament && !IsFinished(game) &&
        opened.insert(game.id()).second) {
      return game.id();
    }
  }
  return "";
}

std::string DescribeRatingChange(client::Client& client, const std::string& token,
                                 const v1::Game& game) {
  if (!game.rated() || !IsFinished(game) || game.result() == v1::GAME_RESULT_ABORTED) return "";
  v1::GetRatingHistoryRequest request;
  request.set_player_token(token);
  request.set_variant(game.variant());
  // A game counts within two seconds, and mostly at once.
  for (absl::Duration pause = absl::Milliseconds(20); pause < absl::Seconds(2); pause *= 2) {
    const absl::StatusOr<v1::GetRatingHistoryResponse> history = client.GetRatingHistory(request);
    if (!history.ok()) break;
    for (const v1::RatingChange& change : history->changes()) {
      if (change.game_id() != game.id()) continue;
      return absl::StrFormat("This game took your rating to %.0f (%+.0f).", change.value(),
                             change.change());
    }
    absl::SleepFor(pause);
  }
  return "";
}

}  // namespace tictactoe::cli
