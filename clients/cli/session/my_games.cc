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

absl::StatusOr<std::vector<v1::Game>> MyGames(client::Client& client, const std::string& server) {
  ASSIGN_OR_RETURN(const std::string owner, OwnerToken(server));
  std::vector<v1::Game> games;
  v1::ListGamesRequest request;
  request.set_owner_token(owner);
  do {
    ASSIGN_OR_RETURN(const v1::ListGamesResponse page, client.ListGames(request));
    games.insert(games.end(), page.games().begin(), page.games().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());

  std::set<std::string> joined = JoinedGames(server);
  for (const v1::Game& game : games) joined.erase(game.id());
  for (const std::string& id : joined) {
    absl::StatusOr<v1::Game> game = client.GetGame(id);
    // As in the server's own listing, one game that is gone or damaged does not hide the rest.
    if (absl::IsNotFound(game.status()) || absl::IsDataLoss(game.status())) continue;
    RETURN_IF_ERROR(game.status());
    games.push_back(*std::move(game));
  }
  std::ranges::sort(games, std::greater(), [](const v1::Game& game) {
    return std::pair(Moment(game.create_time()), std::string_view(game.id()));
  });
  return games;
}

absl::StatusOr<std::string> CompleteId(client::Client& client, const std::string& server,
                                       const std::string& text) {
  std::string start = absl::AsciiStrToLower(IdFromLink(text));
  if (start.size() >= kIdSize) return start;
  if (start.empty()) return absl::InvalidArgumentError("The game's id is empty.");
  ASSIGN_OR_RETURN(std::vector<v1::Game> games, MyGames(client, server));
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
  ASSIGN_OR_RETURN(std::vector<v1::Game> games, MyGames(client, server));
  const std::set<std::string> seated = SeatedGames();
  std::erase_if(
      games, [&](const v1::Game& game) { return IsFinished(game) || !seated.contains(game.id()); });
  if (games.empty()) return absl::NotFoundError("You have no unfinished game on this server.");
  const auto changed = [](const v1::Game& game) { return Moment(game.update_time()); };
  return std::ranges::max_element(games, {}, changed)->id();
}

}  // namespace tictactoe::cli
