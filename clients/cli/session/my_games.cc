#include "clients/cli/session/my_games.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/secrets/seats.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::cli {

bool MyGames::IsYourTurn(const v1::Game& game) const {
  if (IsFinished(game)) return false;
  if (game.state() == v1::GAME_STATE_WAITING) {
    return (game.x().open() && player.Has(game.x())) || (game.o().open() && player.Has(game.o()));
  }
  return player.Has(PlayerOf(game, game.turn())) ||
         SidesHeld(game, player) == std::set{game.turn()};
}

void MyGames::PutYourTurnFirst() {
  std::ranges::stable_partition(games, std::not_fn(IsFinished));
  std::ranges::stable_partition(games, std::bind_front(&MyGames::IsYourTurn, this));
}

std::string MyGames::DescribeTurns() const {
  const auto turns = std::ranges::count_if(games, std::bind_front(&MyGames::IsYourTurn, this));
  return turns == 0 ? "" : absl::StrCat("Your turn in ", turns, turns == 1 ? " game." : " games.");
}

absl::Status ListAllGames(client::Client& client, v1::ListGamesRequest request,
                          const std::function<void(const v1::Game&)>& on_game) {
  do {
    ASSIGN_OR_RETURN(const v1::ListGamesResponse page, client.ListGames(request));
    std::ranges::for_each(page.games(), on_game);
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<v1::Game>> FindJoinedGames(client::Client& client,
                                                      const std::string& server,
                                                      const std::set<std::string>& except) {
  std::vector<v1::Game> games;
  for (const std::string& id : JoinedGames(server)) {
    if (except.contains(id)) continue;
    absl::StatusOr<v1::Game> game = client.GetGame(id);
    // As in the server's own listing, one game that is gone or damaged does not hide the rest.
    if (absl::IsNotFound(game.status()) || absl::IsDataLoss(game.status())) continue;
    RETURN_IF_ERROR(game.status());
    games.push_back(*std::move(game));
  }
  return games;
}

absl::StatusOr<MyGames> ListMyGames(client::Client& client, const std::string& server) {
  ASSIGN_OR_RETURN(const std::string owner, OwnerToken(server));
  ASSIGN_OR_RETURN(const Player player, FindPlayer(client, server));
  std::vector<v1::Game> games;
  v1::ListGamesRequest made;
  made.set_owner_token(owner);
  RETURN_IF_ERROR(ListAllGames(client, made, [&](const v1::Game& game) {
    if (!player.Has(game.x()) && !player.Has(game.o())) games.push_back(game);
  }));
  if (!player.token.empty()) {
    v1::ListGamesRequest played;
    played.set_player_token(player.token);
    RETURN_IF_ERROR(
        ListAllGames(client, played, [&](const v1::Game& game) { games.push_back(game); }));
  }

  std::set<std::string> listed;
  for (const v1::Game& game : games) listed.insert(game.id());
  ASSIGN_OR_RETURN(const std::vector<v1::Game> joined, FindJoinedGames(client, server, listed));
  games.insert(games.end(), joined.begin(), joined.end());
  std::ranges::sort(games, std::greater(), [](const v1::Game& game) {
    return std::pair(Moment(game.create_time()), std::string_view(game.id()));
  });
  return MyGames{player, std::move(games)};
}

absl::StatusOr<std::string> CompleteId(client::Client& client, const std::string& server,
                                       const std::string& text) {
  std::string start = absl::AsciiStrToLower(IdFromLink(text));
  if (start.size() >= kIdSize) return start;
  if (start.empty()) return absl::InvalidArgumentError("The game's id is empty.");
  ASSIGN_OR_RETURN(MyGames mine, ListMyGames(client, server));
  std::vector<v1::Game>& games = mine.games;
  std::erase_if(games, [&](const v1::Game& game) { return !game.id().starts_with(start); });
  if (games.size() == 1) return games.front().id();
  if (games.empty()) {
    std::set<std::string> seated = SeatedGames();
    std::erase_if(seated, [&](const std::string& id) { return !id.starts_with(start); });
    if (seated.size() == 1) return *seated.begin();
    return absl::NotFoundError(absl::StrCat("None of your games has an id that starts with ",
                                            Quote(start), ". Any other needs its whole id."));
  }
  std::vector<std::string> choices;
  choices.reserve(games.size());
  for (const v1::Game& game : games) choices.push_back(Summarize(game));
  return WithDetails(absl::InvalidArgumentError(
                         absl::StrCat(games.size(), " of your games have an id that starts with ",
                                      Quote(start), ". Give more of it:")),
                     choices);
}

absl::StatusOr<std::string> LatestUnfinished(client::Client& client, const std::string& server) {
  ASSIGN_OR_RETURN(MyGames mine, ListMyGames(client, server));
  std::vector<v1::Game>& games = mine.games;
  std::erase_if(games, [&](const v1::Game& game) {
    const bool is_unanswered_rematch = HasOpenSeat(game) && mine.IsYourTurn(game);
    return IsFinished(game) || is_unanswered_rematch || SidesHeld(game, mine.player).empty();
  });
  if (games.empty()) return absl::NotFoundError("You have no unfinished game on this server.");
  const auto changed = [](const v1::Game& game) { return Moment(game.update_time()); };
  return std::ranges::max_element(games, {}, changed)->id();
}

}  // namespace tictactoe::cli
