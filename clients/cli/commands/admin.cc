#include "clients/cli/commands/admin.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "clients/cli/commands/flags.h"
#include "clients/cli/commands/player_commands.h"
#include "clients/cli/secrets/invitation.h"
#include "clients/cli/session/my_games.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

absl::Status AdminUsage() {
  return WithDetails(
      absl::InvalidArgumentError("With an admin's key in --api_key_file, tictactoe admin takes:"),
      {"players [START]         list players, or those whose names start so",
       "games [PLAYER]          list games, newest first: all, or one player's",
       "rename PLAYER NAME      change a name, in all the player's games too",
       "link PLAYER             print a code for someone who has lost their devices",
       "reset-rating PLAYER     take a player off the ladders, to start again",
       "end GAME RESULT         end a game with x, o, draw or abort",
       "delete-game GAME        remove a game and its rematches",
       "delete-player PLAYER    end a player's games, and erase their name and id"});
}

class Admin {
 public:
  Admin(client::Client& client, Console& console) : client_(client), console_(console) {}

  // Anyone else would be shown less, or refused for want of a token, which would only puzzle them.
  absl::Status CheckKey() {
    v1::ListPlayersRequest request;
    request.set_name_prefix("~");
    request.set_page_size(1);
    return client_.ListPlayers(request).status();
  }

  absl::Status Players(const std::string& start) {
    RETURN_IF_ERROR(CheckName(start));
    v1::ListPlayersRequest request;
    request.set_name_prefix(start);
    do {
      ASSIGN_OR_RETURN(const v1::ListPlayersResponse page, client_.ListPlayers(request));
      for (const v1::Profile& profile : page.profiles()) SayProfile(console_, profile);
      request.set_page_token(page.next_page_token());
    } while (!request.page_token().empty());
    return absl::OkStatus();
  }

  absl::Status Games(const std::string& player) {
    auto request = About<v1::ListGamesRequest>(player);
    request.set_page_size(500);
    return ListAllGames(client_, request, std::bind_front(&Admin::SayGame, this));
  }

  absl::Status Rename(const std::string& player, const std::string& name) {
    RETURN_IF_ERROR(CheckName(name));
    auto request = About<v1::UpdatePlayerRequest>(player);
    request.set_name(name);
    ASSIGN_OR_RETURN(const v1::UpdatePlayerResponse renamed, client_.UpdatePlayer(request));
    SayProfile(console_, renamed.profile());
    return absl::OkStatus();
  }

  absl::Status Link(const std::string& player) {
    ASSIGN_OR_RETURN(const auto link,
                     client_.CreateLinkCode(About<v1::CreateLinkCodeRequest>(player)));
    SayLinkCode(console_, link);
    return absl::OkStatus();
  }

  absl::Status End(const std::string& game, const std::string& word) {
    ASSIGN_OR_RETURN(const v1::GameResult result, ReadResult(word));
    v1::EndGameRequest request;
    request.set_game_id(IdFromLink(game));
    request.set_result(result);
    ASSIGN_OR_RETURN(const v1::EndGameResponse ended, client_.EndGame(request));
    SayGame(ended.game());
    return absl::OkStatus();
  }

  absl::Status ResetRating(const std::string& player) {
    const auto request = About<v1::ResetRatingRequest>(player);
    RETURN_IF_ERROR(client_.ResetRating(request));
    console_.Say(request.player_id() + " is unrated again.");
    return absl::OkStatus();
  }

  absl::Status DeleteGame(const std::string& game) {
    v1::DeleteGameRequest request;
    request.set_game_id(IdFromLink(game));
    RETURN_IF_ERROR(client_.DeleteGame(request));
    console_.Say("Deleted " + request.game_id() + ".");
    return absl::OkStatus();
  }

  absl::Status DeletePlayer(const std::string& player) {
    const auto request = About<v1::DeletePlayerRequest>(player);
    RETURN_IF_ERROR(client_.DeletePlayer(request));
    console_.Say("Deleted " + request.player_id() + ".");
    return absl::OkStatus();
  }

 private:
  // `player` is an id, or the link to a player's page.
  template <typename Request>
  static Request About(const std::string& player) {
    Request request;
    request.set_player_id(IdInLink(player, "player"));
    return request;
  }

  void SayGame(const v1::Game& game) {
    if (console_.json()) {
      console_.SayJson(game);
      return;
    }
    std::string line = Summarize(game);
    if (!game.x().player_id().empty()) line += "  X=" + Printable(game.x().player_id());
    if (!game.o().player_id().empty()) line += "  O=" + Printable(game.o().player_id());
    console_.Say(line);
  }

  client::Client& client_;
  Console& console_;
};

}  // namespace

absl::Status RunAdminCommand(client::Client& client, Console& console,
                             std::span<const std::string> words) {
  if (words.empty()) return AdminUsage();
  const auto is = [&](const char* command, size_t arguments) {
    return words.size() == arguments + 1 && words[0] == command;
  };
  const std::string first = words.size() > 1 ? words[1] : "";
  Admin admin(client, console);
  RETURN_IF_ERROR(admin.CheckKey());
  if (is("players", 0) || is("players", 1)) return admin.Players(first);
  if (is("reset-rating", 1)) return admin.ResetRating(first);
  if (is("games", 0) || is("games", 1)) return admin.Games(first);
  if (is("rename", 2)) return admin.Rename(first, words[2]);
  if (is("link", 1)) return admin.Link(first);
  if (is("end", 2)) return admin.End(first, words[2]);
  if (is("delete-game", 1)) return admin.DeleteGame(first);
  if (is("delete-player", 1)) return admin.DeletePlayer(first);
  return AdminUsage();
}

}  // namespace tictactoe::cli
