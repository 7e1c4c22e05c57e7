#include "clients/cli/commands/player_commands.h"

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/commands/flags.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/secrets/seats.h"
#include "clients/cli/session/my_games.h"
#include "clients/cli/text/club_words.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

std::string NameOrNone(const v1::Profile& profile) {
  return profile.name().empty() ? "a player with no name" : Printable(profile.name());
}

// The usual words for BAD_TOKEN are about seats.
absl::Status InServersWords(const absl::Status& status) {
  return {status.code(), status.message()};
}

}  // namespace

void SayProfile(Console& console, const v1::Profile& profile) {
  if (console.json()) {
    console.SayJson(profile);
  } else {
    console.Say(Printable(absl::StrCat(profile.id(), " ", profile.name())));
  }
}

void SayLinkCode(Console& console, const v1::CreateLinkCodeResponse& link) {
  if (console.json()) {
    console.SayJson(link);
    return;
  }
  const std::string code = Printable(link.code());
  console.Say(absl::StrCat(
      "The code is ", code, ". It works once, in the next ten minutes.\n",
      "In a terminal:  tictactoe player login ", code, "\nIn a browser:   ",
      link.web_url().empty() ? "open My games, and then You" : Printable(link.web_url())));
}

void RecordPrinter::Print(const std::string& record) {
  if (console_.json()) {
    console_.SayJson(Console::JsonFields{{"record", record}});
  } else {
    console_.Say((std::exchange(begun_, true) ? "\n" : "") + record);
  }
}

absl::Status PlayerCommands::Run(std::span<const std::string> words) {
  if (words.empty()) return Show();
  const std::string& command = words[0];
  const std::string rest = absl::StrJoin(words.subspan(1), " ");
  if (command == "link" && rest.empty()) return GiveCode();
  if (command == "login" && !rest.empty()) return TakeCode(rest);
  if (command == "rename" && words.size() > 1) return Rename(rest);
  if (command == "logout" && (rest.empty() || rest == "others")) return SignOut(!rest.empty());
  if (command == "delete" && rest.empty()) return Delete();
  return absl::InvalidArgumentError(
      "Expected player alone, or with link, login CODE, rename NAME, logout [others] or delete.");
}

absl::Status PlayerCommands::Confirm(const std::string& warning, const std::string& word) {
  if (!console_.attended()) return absl::OkStatus();
  console_.Say(warning);
  const std::optional<std::string> answer = console_.Ask("To go on, type " + word + ": ");
  console_.StopEditing();
  if (absl::AsciiStrToLower(answer.value_or("")) == word) return absl::OkStatus();
  return absl::CancelledError("Nothing has changed.");
}

absl::StatusOr<bool> PlayerCommands::HasGames(const Player& player) {
  if (player.token.empty()) return false;
  v1::ListGamesRequest request;
  request.set_player_token(player.token);
  request.set_page_size(1);
  ASSIGN_OR_RETURN(const v1::ListGamesResponse page, client_.ListGames(request));
  return !page.games().empty();
}

void PlayerCommands::Forget() {
  ForgetPlayerToken(server_);
  ForgetPlayersInvitations();
}

absl::Status PlayerCommands::Show() {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  SayProfile(console_, player.profile);
  for (const v1::Rating& rating : player.profile.ratings()) {
    if (console_.json()) break;
    console_.Say(absl::StrCat(
        rating.variant() == v1::VARIANT_ULTIMATE ? "Ultimate: " : "Classic: ", RatingText(rating),
        " after ", rating.games(), rating.games() == 1 ? " game" : " games"));
  }
  return absl::OkStatus();
}

absl::Status PlayerCommands::Rename(const std::string& name) {
  RETURN_IF_ERROR(CheckName(name));
  ASSIGN_OR_RETURN(const Player player, FindOrMakePlayer(client_, server_, name));
  v1::UpdatePlayerRequest request;
  request.set_player_token(player.token);
  request.set_name(name);
  ASSIGN_OR_RETURN(const v1::UpdatePlayerResponse renamed, client_.UpdatePlayer(request));
  SayProfile(console_, renamed.profile());
  return absl::OkStatus();
}

absl::Status PlayerCommands::GiveCode() {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  v1::CreateLinkCodeRequest request;
  request.set_player_token(player.token);
  ASSIGN_OR_RETURN(const v1::CreateLinkCodeResponse link, client_.CreateLinkCode(request));
  SayLinkCode(console_, link);
  return absl::OkStatus();
}

absl::StatusOr<std::string> PlayerCommands::CodeIn(const std::string& text) {
  const std::string trimmed = Printable(Trim(text));
  v1::CreateLinkCodeRequest request;
  request.set_player_token(ParameterOf(trimmed, "recover"));
  if (request.player_token().empty()) {
    const std::string linked = ParameterOf(trimmed, "link");
    return linked.empty() ? trimmed : linked;
  }
  const absl::StatusOr<v1::CreateLinkCodeResponse> link = client_.CreateLinkCode(request);
  if (absl::IsPermissionDenied(link.status())) {
    return absl::PermissionDeniedError(
        "That recovery link has been signed out, or is for another server.");
  }
  RETURN_IF_ERROR(link.status());
  return link->code();
}

absl::Status PlayerCommands::TakeCode(const std::string& text) {
  ASSIGN_OR_RETURN(const Player before, FindPlayer(client_, server_));
  ASSIGN_OR_RETURN(const bool has_games, HasGames(before));
  if (has_games) {
    return absl::FailedPreconditionError(absl::StrCat(
        "This terminal is ", NameOrNone(before.profile),
        " already, who has games. To leave them behind, run `tictactoe player logout` first."));
  }
  ASSIGN_OR_RETURN(const std::string code, CodeIn(text));
  v1::RedeemLinkCodeRequest request;
  request.set_code(code);
  request.set_player_token(client::NewSecret());
  const absl::StatusOr<v1::RedeemLinkCodeResponse> linked = client_.RedeemLinkCode(request);
  if (absl::IsPermissionDenied(linked.status())) return InServersWords(linked.status());
  RETURN_IF_ERROR(linked.status());
  RETURN_IF_ERROR(SavePlayerToken(server_, request.player_token()));
  if (console_.json()) console_.SayJson(linked->profile());
  console_.Say("This terminal is now " + NameOrNone(linked->profile()) + ".");
  return absl::OkStatus();
}

absl::Status PlayerCommands::SignOut(bool other_devices) {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  RETURN_IF_ERROR(Confirm(
      other_devices ? "Your other devices and recovery links will stop working."
                    : "Only another device, or a recovery link, can bring your games back here.",
      "yes"));
  v1::SignOutRequest request;
  request.set_player_token(player.token);
  request.set_other_devices(other_devices);
  RETURN_IF_ERROR(client_.SignOut(request));
  if (!other_devices) Forget();
  console_.Say(other_devices ? "Signed out everywhere else." : "Signed out.");
  return absl::OkStatus();
}

absl::Status PlayerCommands::Delete() {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  RETURN_IF_ERROR(
      Confirm("This gives up your unfinished games, and takes your name out of all but those at "
              "one keyboard. It cannot be undone.",
              "delete"));
  v1::DeletePlayerRequest request;
  request.set_player_token(player.token);
  RETURN_IF_ERROR(client_.DeletePlayer(request));
  Forget();
  console_.Say("Deleted.");
  return absl::OkStatus();
}

absl::Status PlayerCommands::ExportAll() {
  ASSIGN_OR_RETURN(const Player player, FindPlayer(client_, server_));
  std::vector<v1::ExportGamesRequest> requests(player.token.empty() ? 1 : 2);
  ASSIGN_OR_RETURN(*requests.back().mutable_owner_token(), OwnerToken(server_));
  requests.front().set_player_token(player.token);

  // A game that the player made here for their feed comes in both streams.
  std::set<std::string> printed;
  RecordPrinter printer(console_);
  const auto print = [&](const v1::ExportGamesResponse& message) {
    if (printed.insert(message.game_id()).second) printer.Print(message.record());
  };
  for (const v1::ExportGamesRequest& request : requests)
    RETURN_IF_ERROR(client_.ExportGames(request, print));
  ASSIGN_OR_RETURN(const std::vector<v1::Game> joined, FindJoinedGames(client_, server_, printed));
  for (const v1::Game& game : joined) printer.Print(Export(game));
  return absl::OkStatus();
}

}  // namespace tictactoe::cli
