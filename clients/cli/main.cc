// tictactoe: the terminal client's commands.
#include <iostream>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/commands/admin.h"
#include "clients/cli/commands/bot.h"
#include "clients/cli/commands/flags.h"
#include "clients/cli/commands/lobby_commands.h"
#include "clients/cli/commands/play_commands.h"
#include "clients/cli/commands/player_commands.h"
#include "clients/cli/commands/puzzle.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/commands/review.h"
#include "clients/cli/commands/tournament_commands.h"
#include "clients/cli/session/my_games.h"
#include "clients/cli/session/server_clock.h"
#include "clients/cli/text/clocks.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/picture.h"
#include "clients/cli/text/words.h"
#include "files/files.h"
#include "proto/glue/library_logs.h"
#include "proto/glue/status_macros.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

class Commands {
 public:
  explicit Commands(Flags flags)
      : flags_(std::move(flags)),
        console_(flags_.json, flags_.ascii),
        connection_(flags_.connection),
        client_(connection_.client()),
        play_(flags_, console_, connection_),
        player_(console_, connection_),
        lobby_(flags_, console_, connection_, play_) {
    // Outside a game, which listens for itself, every call is made on this thread.
    connection_.Listen([this](bool lost) { console_.Say(DescribeConnection(lost)); });
  }

  absl::Status Run() {
    const std::vector<std::string>& words = flags_.words;
    const auto is = [&](const char* command, size_t arguments) {
      return words.size() == arguments + 1 && words[0] == command;
    };
    if (words.empty() && play_.UsesFullScreen()) return play_.Menu();
    if (is("play", 0)) return play_.Play();
    if (is("host", 0)) return play_.Host();
    if (is("join", 1)) return play_.Join(words[1]);
    if (is("list", 0)) return List();
    if (is("feed", 0)) return Feed();
    if (is("resume", 0)) {
      const absl::StatusOr<std::string> id = LatestUnfinished(client_, server());
      return id.ok() ? play_.Resume(*id) : id.status();
    }
    if (is("resume", 1)) {
      return WithId(
          [&](const std::string& id) { return play_.Resume(id, SeatTokenInLink(words[1])); });
    }
    if (is("watch", 1)) return WithId(std::bind_front(&PlayCommands::Watch, &play_));
    if (is("show", 1)) return WithId(std::bind_front(&Commands::Show, this));
    if (is("export", 1)) return WithId(std::bind_front(&Commands::ExportGame, this));
    if (is("delete", 1)) return WithId(std::bind_front(&Commands::Delete, this));
    if (is("export", 0) && flags_.all) return player_.ExportAll();
    if (is("seek", 0)) return lobby_.Seek();
    if (is("challenge", 1) && !words[1].empty()) return lobby_.Seek(words[1]);
    if (is("top", 0)) return lobby_.Top();
    if (is("bot", 0)) return RunBot(flags_, console_, connection_);
    if (!words.empty()) {
      const std::span<const std::string> rest = std::span(words).subspan(1);
      if (words[0] == "player") return player_.Run(rest);
      if (words[0] == "lobby") return lobby_.Lobby(rest);
      if (words[0] == "tournament")
        return TournamentCommands(flags_, console_, connection_, play_).Run(rest);
      if (words[0] == "puzzle") return RunPuzzle(flags_, console_, connection_, rest);
      if (words[0] == "admin") return RunAdminCommand(client_, console_, rest);
      if (words[0] == "analyze") return Analyze(absl::StrJoin(rest, " "));
    }
    return absl::InvalidArgumentError(
        "Expected play, host, join CODE, resume ID, watch ID, show ID, export ID, list, feed, "
        "delete ID, analyze GAME, puzzle, seek, challenge WHO, lobby, top, tournament, bot, player "
        "or "
        "admin. See --help.");
  }

 private:
  const std::string& server() const { return connection_.server(); }

  // Runs `command` on the game that its argument names.
  absl::Status WithId(const std::function<absl::Status(const std::string&)>& command) {
    const absl::StatusOr<std::string> id = CompleteId(client_, server(), flags_.words[1]);
    return id.ok() ? command(*id) : id.status();
  }

  absl::Status Show(const std::string& id) {
    v1::GetGameRequest request;
    request.set_game_id(id);
    ASSIGN_OR_RETURN(const v1::GetGameResponse answer, client_.GetGame(request));
    const v1::Game& game = answer.game();
    if (console_.json()) {
      console_.SayJson(game);
      return absl::OkStatus();
    }
    ServerClock clock;
    clock.Set(answer);
    const std::string record =
        game.record().empty() ? "" : "Record: " + Printable(game.record()) + "\n";
    console_.Say(DrawGame(game, console_.colour(), console_.ascii()) + record +
                 DrawClocks(game, clock.Now()) + DescribeState(game));
    if (game.has_offer()) {
      console_.Say(DescribeOffer(game, game.offer().mark(), game.offer().kind()));
    }
    return absl::OkStatus();
  }

  absl::Status Feed() {
    ASSIGN_OR_RETURN(const std::string owner, OwnerToken(server()));
    v1::WatchFeedRequest request = flags_.feed;
    request.set_owner_token(owner);
    console_.Say("Following the games that you make with --feed. Ctrl-C stops.");
    return client_.WatchFeed(request, std::bind_front(&Commands::Tell, this));
  }

  void Tell(const v1::WatchFeedResponse& message) {
    if (console_.json()) {
      console_.SayJson(message);
    } else if (message.has_game()) {
      console_.Say(absl::StrCat(Printable(message.game().id()), " ", message.game().version(), " ",
                                DescribeEvent(message.game(), message.event())));
    } else if (!message.removed_game_id().empty()) {
      console_.Say(Printable(message.removed_game_id()) + " Removed.");
    } else if (!message.damaged_game_id().empty()) {
      console_.Say(Printable(message.damaged_game_id()) + " Damaged in the server's store.");
    }
  }

  absl::Status List() {
    ASSIGN_OR_RETURN(MyGames mine, ListMyGames(client_, server()));
    // A script with no player gets the newest first, and nothing but the games.
    const bool for_person = console_.attended() || !mine.player.token.empty();
    if (for_person) mine.PutYourTurnFirst();
    for (const v1::Game& game : mine.games) {
      if (console_.json()) {
        console_.SayJson(game);
      } else {
        console_.Say(Summarize(game) +
                     (for_person && mine.IsYourTurn(game) ? "  (your turn)" : ""));
      }
    }
    const std::string turns = mine.DescribeTurns();
    if (for_person && !turns.empty()) console_.Say(turns);
    if (mine.games.empty()) console_.Say("You have made no games on this server, and joined none.");
    return absl::OkStatus();
  }

  absl::Status Delete(const std::string& id) {
    ASSIGN_OR_RETURN(const std::string owner, OwnerToken(server()));
    v1::DeleteGameRequest request;
    request.set_game_id(id);
    request.set_owner_token(owner);
    absl::Status status = client_.DeleteGame(request);
    if (absl::IsPermissionDenied(status) && !SavedPlayerToken(server()).empty()) {
      ASSIGN_OR_RETURN(*request.mutable_owner_token(), PlayersOwnerToken(server()));
      status = client_.DeleteGame(request);
    }
    if (absl::IsPermissionDenied(status)) {
      return absl::PermissionDeniedError("Only whoever made a game can delete it.");
    }
    RETURN_IF_ERROR(status);
    ForgetSeats(id);
    if (console_.json()) {
      console_.SayJson(v1::DeleteGameResponse());
    } else {
      console_.Say("Deleted " + id + ".");
    }
    return absl::OkStatus();
  }

  absl::Status ExportGame(const std::string& id) {
    ASSIGN_OR_RETURN(const v1::Game game, client_.GetGame(id));
    RecordPrinter(console_).Print(Export(game));
    return absl::OkStatus();
  }

  absl::Status AnalyzeGame(const std::string& id) {
    ASSIGN_OR_RETURN(const v1::Game game, client_.GetGame(id));
    return cli::Analyze(client_, console_, RecordOf(game), flags_.analysis);
  }

  // The start of an id may also be a record, and is then taken as one.
  absl::Status Analyze(const std::string& subject) {
    if (IsGameId(IdFromLink(subject))) return AnalyzeGame(IdFromLink(subject));
    const std::string text =
        subject == "-" ? ReadFile(subject, kMaxRecordBytes).value_or("") : subject;
    const Record record = ReadGame(text, flags_.reading);
    if (record.error.empty()) return cli::Analyze(client_, console_, record, flags_.analysis);
    const bool may_be_id =
        subject.find_first_not_of("0123456789abcdefABCDEF") >= std::min<size_t>(subject.size(), 8);
    if (may_be_id) {
      const absl::StatusOr<std::string> id = CompleteId(client_, server(), subject);
      if (id.ok() && IsGameId(*id)) return AnalyzeGame(*id);
    }
    return absl::InvalidArgumentError(record.error);
  }

  const Flags flags_;
  Console console_;
  Connection connection_;
  client::Client& client_;
  PlayCommands play_;
  PlayerCommands player_;
  LobbyCommands lobby_;
};

int Run(int argc, char** argv) {
  AdoptLibraryLogs([](bool, const std::string&) {});  // Failures reach the player as statuses.
  const absl::StatusOr<Flags> flags = ReadFlags(argc, argv);
  const absl::Status status = flags.ok() ? Commands(*flags).Run() : flags.status();
  if (status.ok()) return 0;
  if (!absl::IsAborted(status)) {  // The end of input has been explained already.
    std::cerr << DescribeFailure(status, flags.ok() ? flags->connection.server : "") << '\n';
  }
  return 1;
}

}  // namespace
}  // namespace tictactoe::cli

int main(int argc, char** argv) { return tictactoe::cli::Run(argc, argv); }
