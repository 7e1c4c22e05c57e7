#include "clients/cli/commands/tournament_commands.h"

#include <iostream>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/commands/player_commands.h"
#include "clients/cli/session/lobby.h"
#include "clients/cli/session/state_watch.h"
#include "clients/cli/text/club_words.h"
#include "clients/cli/text/failures.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

absl::Status TournamentUsage() {
  return WithDetails(
      absl::InvalidArgumentError("ID is an id or a link. tictactoe tournament takes:"),
      {"create [NAME]           with --system, --rounds, --games, --starts_in, --room,",
       "                        --variant, --tiebreak, --clock and --rated",
       "join ID                 enter and, on a terminal, play each round",
       "play ID                 go back to playing each round", "leave ID                withdraw",
       "show ID                 the standings and the latest round",
       "csv ID, export ID       the standings as CSV; the games as records",
       "start ID, end ID        for its organiser, as are the rest",
       "add ID LEVEL            enter the computer",
       "remove ID PLAYER        withdraw someone; restore ID PLAYER undoes that",
       "result ID GAME RESULT   count a game as x, o, draw or abort"});
}

}  // namespace

template <typename Request>
Request TournamentCommands::AsOrganiser() const {
  Request request;
  request.set_tournament_id(id_);
  request.set_owner_token(owner_token_);
  return request;
}

template <typename Response>
absl::Status TournamentCommands::Tell(const absl::StatusOr<Response>& answer) {
  if (client::ReasonOf(answer.status()) == "BAD_TOKEN") {
    return absl::PermissionDeniedError("Only whoever made this tournament can do that.");
  }
  RETURN_IF_ERROR(answer.status());
  if (console_.json()) {
    console_.SayJson(answer->tournament());
  } else {
    console_.Say(DescribeTournament(answer->tournament()));
  }
  return absl::OkStatus();
}

absl::Status TournamentCommands::Run(std::span<const std::string> words) {
  if (words.empty()) return TournamentUsage();
  ASSIGN_OR_RETURN(owner_token_, OwnerToken(server_));
  if (words[0] == "create") return Create(absl::StrJoin(words.subspan(1), " "));
  if (words.size() == 1) return TournamentUsage();
  id_ = absl::AsciiStrToLower(IdInLink(words[1], "tournament"));
  const auto is = [&](const char* command, size_t more) {
    return words.size() == more + 2 && words[0] == command;
  };
  if (is("show", 0)) return Tell(Get());
  if (is("join", 0)) return Join();
  if (is("play", 0)) return Play();
  if (is("leave", 0)) return Leave();
  if (is("csv", 0)) return PrintCsv();
  if (is("export", 0)) return PrintGames();
  if (is("start", 0))
    return Tell(client_.StartTournament(AsOrganiser<v1::StartTournamentRequest>()));
  if (is("end", 0)) return Tell(client_.EndTournament(AsOrganiser<v1::EndTournamentRequest>()));
  if (is("add", 1)) return AddBot(words[2]);
  if (is("remove", 1) || is("restore", 1)) return Rule(words[0] == "remove", words[2]);
  if (is("result", 2)) return SetResult(words[2], words[3]);
  return TournamentUsage();
}

absl::StatusOr<v1::GetTournamentResponse> TournamentCommands::Get() {
  v1::GetTournamentRequest request;
  request.set_tournament_id(id_);
  return client_.GetTournament(request);
}

absl::Status TournamentCommands::Create(const std::string& name) {
  RETURN_IF_ERROR(CheckName(name));
  v1::CreateTournamentRequest request = flags_.tournament;
  request.set_owner_token(owner_token_);
  request.set_name(name);
  const absl::StatusOr<v1::CreateTournamentResponse> made = client_.CreateTournament(request);
  RETURN_IF_ERROR(Tell(made));
  const std::string id = Printable(made->tournament().id());
  console_.Say(absl::StrCat(
      "Players join with:  tictactoe tournament join ", id,
      made->web_url().empty() ? "" : "\nOr in a browser:    " + Printable(made->web_url()),
      "\nStart it with:      tictactoe tournament start ", id));
  return absl::OkStatus();
}

absl::Status TournamentCommands::Join() {
  ASSIGN_OR_RETURN(const Player player, PlayerCalled(client_, server_, flags_.name));
  v1::JoinTournamentRequest request;
  request.set_tournament_id(id_);
  request.set_player_token(player.token);
  RETURN_IF_ERROR(Tell(client_.JoinTournament(request)));
  return console_.attended() ? Play() : absl::OkStatus();
}

absl::Status TournamentCommands::Leave() {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  v1::LeaveTournamentRequest request;
  request.set_tournament_id(id_);
  request.set_player_token(player.token);
  return Tell(client_.LeaveTournament(request));
}

absl::Status TournamentCommands::Play() {
  ASSIGN_OR_RETURN(const Player player, RequirePlayer(client_, server_));
  PlayerWatch me(client_);
  me.FollowToken(player.token);
  std::set<std::string> opened;
  for (bool said_so = false;;) {
    ASSIGN_OR_RETURN(const v1::WatchPlayerResponse state, me.Await());
    if (const std::string game = TakeTournamentGame(state, id_, opened); !game.empty()) {
      RETURN_IF_ERROR(play_.Resume(game));
      ASSIGN_OR_RETURN(const v1::Game left, client_.GetGame(game));
      if (!IsFinished(left)) return absl::OkStatus();  // They have quit.
      said_so = false;
    } else if (std::ranges::count(state.tournaments(), id_, &v1::Tournament::id) == 0) {
      return Tell(Get());
    } else if (!std::exchange(said_so, true)) {
      console_.Say("Waiting for your next game, which will open by itself. Ctrl-C stops waiting.");
    }
  }
}

absl::Status TournamentCommands::AddBot(const std::string& level) {
  int number = 0;
  if (!absl::SimpleAtoi(level, &number) || number == 0) {
    return absl::InvalidArgumentError("The level is from 1 to 10.");
  }
  auto request = AsOrganiser<v1::JoinTournamentRequest>();
  request.set_bot_level(number);
  return Tell(client_.JoinTournament(request));
}

absl::Status TournamentCommands::Rule(bool removes, const std::string& player) {
  ASSIGN_OR_RETURN(const v1::GetTournamentResponse now, Get());
  std::vector<std::string> ids;
  for (const v1::Standing& row : now.tournament().standings()) ids.push_back(row.player_id());
  ASSIGN_OR_RETURN(const std::string id, CompleteAmong(ids, IdInLink(player, "player"), "player"));
  auto leave = AsOrganiser<v1::LeaveTournamentRequest>();
  auto join = AsOrganiser<v1::JoinTournamentRequest>();
  leave.set_player_id(id);
  join.set_player_id(id);
  return removes ? Tell(client_.LeaveTournament(leave)) : Tell(client_.JoinTournament(join));
}

absl::Status TournamentCommands::SetResult(const std::string& game, const std::string& result) {
  ASSIGN_OR_RETURN(const v1::GameResult ruling, ReadResult(result));
  ASSIGN_OR_RETURN(const v1::GetTournamentResponse now, Get());
  std::vector<std::string> ids;
  for (const v1::Pairing& pairing : now.tournament().pairings()) ids.push_back(pairing.game_id());
  auto request = AsOrganiser<v1::SetResultRequest>();
  ASSIGN_OR_RETURN(*request.mutable_game_id(), CompleteAmong(ids, IdFromLink(game), "game"));
  request.set_result(ruling);
  return Tell(client_.SetResult(request));
}

absl::Status TournamentCommands::PrintCsv() {
  v1::ExportStandingsRequest request;
  request.set_tournament_id(id_);
  ASSIGN_OR_RETURN(const v1::ExportStandingsResponse file, client_.ExportStandings(request));
  if (console_.json()) {
    console_.SayJson(file);
  } else if (console_.live()) {
    for (const Line& line : ReadLines(file.data())) console_.Say(Printable(line.text));
  } else {
    std::cout << file.data() << std::flush;
  }
  return absl::OkStatus();
}

absl::Status TournamentCommands::PrintGames() {
  RETURN_IF_ERROR(Get().status());
  v1::ExportGamesRequest request;
  request.set_tournament_id(id_);
  RecordPrinter printer(console_);
  return client_.ExportGames(request,
                             [&](const auto& message) { printer.Print(message.record()); });
}

}  // namespace tictactoe::cli
