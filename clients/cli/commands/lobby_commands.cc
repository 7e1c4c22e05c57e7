#include "clients/cli/commands/lobby_commands.h"

#include "absl/strings/str_format.h"
#include "clients/cli/session/state_watch.h"
#include "clients/cli/signals.h"
#include "clients/cli/text/club_words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {

absl::Status LobbyCommands::Seek(const std::string& opponent) {
  ASSIGN_OR_RETURN(const Player player, PlayerCalled(client_, server_, flags_.name));
  v1::CreateSeekRequest request = SeekLike(flags_.game, flags_.room);
  request.set_player_token(player.token);
  request.set_opponent_id(IdInLink(opponent, "player"));
  request.set_request_id(client::NewSecret());
  SetFarewell("The seek stays open for now. `tictactoe lobby cancel` takes it back.");
  const absl::StatusOr<std::string> game = AwaitGame(player, request);
  SetFarewell("");
  console_.StopEditing();
  RETURN_IF_ERROR(game.status());
  if (!game->empty()) return play_.Resume(*game);
  console_.Say("You have stopped looking.");
  return absl::OkStatus();
}

absl::StatusOr<std::string> LobbyCommands::AwaitGame(const Player& player,
                                                     const v1::CreateSeekRequest& request) {
  ASSIGN_OR_RETURN(v1::CreateSeekResponse made, client_.CreateSeek(request));
  v1::Seek seek = made.seek();
  const std::string whom =
      seek.has_opponent() ? NameAndRating(seek.opponent(), seek.variant()) : "an opponent";
  console_.Say("Waiting for " + whom + ": " + TermsOf(seek) +
               (console_.attended() ? ". Enter stops." : "."));
  PlayerWatch me(client_);
  me.FollowToken(player.token);
  while (seek.state() == v1::SEEK_STATE_OPEN) {
    if (console_.attended() && (console_.TakeLine() || console_.ended())) {
      return CancelSeek(client_, player.token, seek.id());
    }
    console_.Wait(/*for_input=*/console_.attended(), {me.descriptor()});
    const auto news = me.Take();
    if (!news) continue;
    RETURN_IF_ERROR(news->status());
    // The stream forgets a seek a minute after it closes, and a repeat of the call does not.
    const auto shown = std::ranges::find((*news)->seeks(), seek.id(), &v1::Seek::id);
    if (shown != (*news)->seeks().end() && shown->state() == v1::SEEK_STATE_OPEN) continue;
    ASSIGN_OR_RETURN(made, client_.CreateSeek(request));
    seek = made.seek();
  }
  if (seek.state() == v1::SEEK_STATE_PAIRED) return seek.game_id();
  return absl::FailedPreconditionError(DescribeClosing(seek));
}

absl::Status LobbyCommands::Lobby(std::span<const std::string> words) {
  const bool accepts = words.size() == 2 && words[0] == "accept";
  const bool cancels = !words.empty() && words.size() <= 2 && words[0] == "cancel";
  if (!words.empty() && !accepts && !cancels) {
    return absl::InvalidArgumentError("Expected lobby, lobby accept ID or lobby cancel [ID].");
  }
  ASSIGN_OR_RETURN(const Player player, accepts ? PlayerCalled(client_, server_, flags_.name)
                                                : FindPlayer(client_, server_));
  ASSIGN_OR_RETURN(const v1::WatchLobbyResponse lobby, LobbyWatch(client_, flags_.room).Await());
  v1::WatchPlayerResponse me;
  if (!player.token.empty()) {
    PlayerWatch watch(client_);
    watch.FollowToken(player.token);
    ASSIGN_OR_RETURN(me, watch.Await());
  }
  const std::vector<LobbyRow> rows = RowsOf(lobby, me);
  if (!words.empty()) return Answer(player, accepts, rows, words.size() == 2 ? words[1] : "");
  if (console_.json()) {
    console_.SayJson(lobby);
    return absl::OkStatus();
  }
  for (const LobbyRow& row : rows) console_.Say(Printable(row.id) + " " + row.text);
  console_.Say(DescribeCrowd(lobby, me));
  return absl::OkStatus();
}

absl::Status LobbyCommands::Answer(const Player& player, bool accepts,
                                   const std::vector<LobbyRow>& rows, const std::string& id) {
  std::vector<std::string> ids;
  for (const LobbyRow& row : rows) {
    if (row.kind <= (id.empty() ? LobbyRow::kOwnSeek : LobbyRow::kSeek)) ids.push_back(row.id);
  }
  if (!id.empty()) {
    ASSIGN_OR_RETURN(const std::string whole, CompleteAmong(ids, id, "open seek"));
    ids = {whole};
  }
  if (accepts) {
    ASSIGN_OR_RETURN(const std::string game,
                     AcceptSeek(client_, player.token, ids.empty() ? "" : ids[0]));
    return play_.Resume(game);
  }
  for (const std::string& seek : ids) {
    ASSIGN_OR_RETURN(const std::string game, CancelSeek(client_, player.token, seek));
    console_.Say(game.empty() ? "Closed."
                              : "It had been paired. To play: tictactoe resume " + Printable(game));
  }
  if (ids.empty()) console_.Say("You have no open seek.");
  return absl::OkStatus();
}

absl::Status LobbyCommands::Top() {
  v1::ListPlayersRequest request;
  request.set_variant(flags_.game.variant());
  request.set_engines(flags_.engines);
  ASSIGN_OR_RETURN(const v1::ListPlayersResponse ladder, client_.ListPlayers(request));
  for (int rank = 0; const v1::Profile& profile : ladder.profiles()) {
    if (console_.json()) {
      console_.SayJson(profile);
    } else {
      console_.Say(absl::StrFormat("%2d %s %s", ++rank, Printable(profile.id()),
                                   NameAndRating(profile, request.variant())));
    }
  }
  if (ladder.profiles().empty())
    console_.Say("Nobody is on this ladder yet. --variant chooses another.");
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
