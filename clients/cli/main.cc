// tictactoe: the sample client's commands.
#include <iostream>
#include <thread>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "clients/cli/flags.h"
#include "clients/cli/picture.h"
#include "clients/cli/records.h"
#include "clients/cli/review.h"
#include "clients/cli/server_clock.h"
#include "clients/cli/sitting.h"
#include "clients/cli/words.h"
#include "command_line/command_line.h"
#include "google/protobuf/struct.pb.h"
#include "proto/glue/library_logs.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::cli {
namespace {

class Commands {
 public:
  Commands(std::string program, Flags flags)
      : program_(std::move(program)),
        flags_(std::move(flags)),
        console_(flags_.json),
        client_(Connection()) {}

  absl::Status Run() {
    const std::vector<std::string>& words = flags_.words;
    const auto is = [&](const char* command, size_t arguments) {
      return words.size() == arguments + 1 && words[0] == command;
    };
    if (is("play", 0)) return Play();
    if (is("host", 0)) return Host();
    if (is("join", 1)) return Sit(JoinSeat(client_, words[1], flags_.name));
    if (is("resume", 1)) return Resume(Printable(words[1]));
    if (is("watch", 1)) return Watch(Printable(words[1]));
    if (is("show", 1)) return Show(Printable(words[1]));
    if (is("export", 1)) return ExportGame(Printable(words[1]));
    if (is("list", 0)) return List();
    if (is("feed", 0)) return Feed();
    if (is("delete", 1)) return Delete(Printable(words[1]));
    if (!words.empty() && words[0] == "analyze")
      return Analyze(absl::StrJoin(words.begin() + 1, words.end(), " "));
    return absl::InvalidArgumentError(
        "Expected play, host, join CODE, resume ID, watch ID, show ID, export ID, list, feed, "
        "delete ID or analyze GAME. See --help.");
  }

 private:
  // Quick to say that there is no server, and slow to give up on one that is restarting.
  client::Options Connection() {
    client::Options options = flags_.connection;
    options.first_patience = absl::Milliseconds(500);
    options.patience = absl::Minutes(10);
    options.on_connection = [this](const absl::Status& status) {
      const std::string remark = status.ok() ? "Reconnected." : "Lost the server; reconnecting...";
      // The screen belongs to the main thread, which cannot read its inbox while it is in a call.
      std::this_thread::get_id() == main_thread_ ? console_.Say(remark) : inbox_.Post(remark);
    };
    return options;
  }

  const std::string& server() const { return flags_.connection.server; }

  // People get what they would expect, and scripts get only what they ask for.
  v1::CreateGameRequest NewGameRequest() const {
    v1::CreateGameRequest request = flags_.game;
    if (!flags_.allow_given && console_.attended()) TurnOn("all", request);
    return request;
  }

  // A request in which this user has one seat; returns the other.
  v1::Seat& Opponent(v1::CreateGameRequest& request) const {
    const bool second = flags_.side == v1::MARK_O;
    if (!flags_.name.empty())
      (second ? request.mutable_o() : request.mutable_x())->set_name(flags_.name);
    return *(second ? request.mutable_x() : request.mutable_o());
  }

  absl::Status AskName(const std::string& question, v1::Seat& seat) {
    while (seat.name().empty()) {
      const std::optional<std::string> name = console_.Ask(question);
      if (!name) {
        console_.Say("The input ended before the game began, so there is nothing to resume.");
        return absl::AbortedError("");
      }
      if (const absl::Status status = CheckName(*name); !status.ok()) {
        console_.Say(std::string(status.message()));
        continue;
      }
      seat.set_name(*name);
      break;
    }
    return absl::OkStatus();
  }

  absl::Status Play() {
    v1::CreateGameRequest request = NewGameRequest();
    if (flags_.bot != 0) {
      v1::Seat& bot = Opponent(request);
      bot.set_bot_level(flags_.bot);
      if (bot.name().empty()) bot.set_name(absl::StrCat("Bot level ", flags_.bot));
      return Sit(CreateSeats(client_, server(), request));
    }
    // Finds out that there is no server before asking anyone's name.
    absl::Status status = client_.GetGame("00000000-0000-0000-0000-000000000000").status();
    if (absl::IsNotFound(status))
      status = AskName("First player's name (X): ", *request.mutable_x());
    if (status.ok()) status = AskName("Second player's name (O): ", *request.mutable_o());
    return status.ok() ? Sit(CreateSeats(client_, server(), request)) : status;
  }

  absl::Status Host() {
    v1::CreateGameRequest request = NewGameRequest();
    Opponent(request).set_open(true);
    return Sit(CreateSeats(client_, server(), request));
  }

  absl::Status Resume(const std::string& id) {
    absl::StatusOr<Seats> seats = FindSeats(client_, server(), id);
    if (!seats.ok()) return seats.status();
    if (flags_.side != v1::MARK_UNSPECIFIED)
      std::erase_if(seats->tokens, [&](const auto& seat) { return seat.first != flags_.side; });
    if (seats->tokens.empty())
      return absl::PermissionDeniedError(
          "You hold no such seat in this game. You can still watch it.");
    return Sit(seats);
  }

  // Goes on through any rematches.
  absl::Status Sit(absl::StatusOr<Seats> seats) {
    while (seats.ok()) {
      absl::StatusOr<std::optional<Seats>> rematch = SitOnce(*seats);
      if (!rematch.ok()) return rematch.status();
      std::optional<Seats>& next = *rematch;
      if (!next) break;
      seats = *std::move(next);
    }
    return seats.status();
  }

  absl::StatusOr<std::optional<Seats>> SitOnce(const Seats& seats) {
    const v1::Game& game = seats.game;
    const std::string id = Printable(game.id());
    console_.Say("Game " + id + ". Type help for help.");
    if (game.state() == v1::GAME_STATE_WAITING && !seats.join_code.empty())
      Invite(Printable(seats.join_code));
    // Two friends may share one account, and so each other's saved seats.
    const bool against_person =
        seats.tokens.size() == 1 && game.x().bot_level() + game.o().bot_level() == 0;
    const char* side = !against_person                     ? ""
                       : seats.tokens.contains(v1::MARK_X) ? " --as=x"
                                                           : " --as=o";
    return SitAt(client_, console_, inbox_, seats,
                 program_ + " resume " + id + side + flags_.own_connection_flags);
  }

  void Invite(const std::string& code) {
    console_.Say("Your friend joins with:\n  " + program_ + " join " + code +
                 flags_.friend_connection_flags);
    google::protobuf::Struct invitation;
    (*invitation.mutable_fields())["joinCode"].set_string_value(code);
    if (console_.json()) console_.SayJson(invitation);
  }

  absl::Status Watch(const std::string& id) {
    const absl::StatusOr<v1::Game> game = client_.GetGame(id);
    if (!game.ok()) return game.status();
    return SitAt(client_, console_, inbox_, {*game},
                 program_ + " watch " + id + flags_.own_connection_flags)
        .status();
  }

  absl::Status Show(const std::string& id) {
    v1::GetGameRequest request;
    request.set_game_id(id);
    const absl::StatusOr<v1::GetGameResponse> answer = client_.GetGame(request);
    if (!answer.ok()) return answer.status();
    const v1::Game& game = answer->game();
    if (console_.json()) {
      console_.SayJson(game);
      return absl::OkStatus();
    }
    ServerClock clock;
    clock.Set(*answer);
    const std::string record =
        game.record().empty() ? "" : "Record: " + Printable(game.record()) + "\n";
    console_.Say(DrawGame(game, console_.colour()) + record + DrawClocks(game, clock.Now()) +
                 DescribeState(game));
    if (game.has_offer())
      console_.Say(DescribeOffer(game, game.offer().mark(), game.offer().kind()));
    return absl::OkStatus();
  }

  absl::Status Feed() {
    const absl::StatusOr<std::string> owner = OwnerToken(server());
    if (!owner.ok()) return owner.status();
    v1::WatchFeedRequest request = flags_.feed;
    request.set_owner_token(*owner);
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
    const absl::StatusOr<std::string> owner = OwnerToken(server());
    if (!owner.ok()) return owner.status();
    v1::ListGamesRequest request;
    request.set_owner_token(*owner);
    int count = 0;
    do {
      const absl::StatusOr<v1::ListGamesResponse> page = client_.ListGames(request);
      if (!page.ok()) return page.status();
      for (const v1::Game& game : page->games())
        console_.json() ? console_.SayJson(game) : console_.Say(Summarize(game));
      count += page->games_size();
      request.set_page_token(page->next_page_token());
    } while (!request.page_token().empty());
    if (count == 0) console_.Say("You have made no games on this server.");
    return absl::OkStatus();
  }

  absl::Status Delete(const std::string& id) {
    const absl::StatusOr<std::string> owner = OwnerToken(server());
    if (!owner.ok()) return owner.status();
    v1::DeleteGameRequest request;
    request.set_game_id(id);
    request.set_owner_token(*owner);
    absl::Status status = client_.DeleteGame(request);
    if (absl::IsPermissionDenied(status))
      return absl::PermissionDeniedError("Only whoever made a game can delete it.");
    if (!status.ok()) return status;
    ForgetSeats(id);
    console_.json() ? console_.SayJson(v1::DeleteGameResponse())
                    : console_.Say("Deleted " + id + ".");
    return absl::OkStatus();
  }

  absl::Status ExportGame(const std::string& id) {
    const absl::StatusOr<v1::Game> game = client_.GetGame(id);
    if (!game.ok()) return game.status();
    if (!console_.json()) {
      console_.Say(Export(*game));
      return absl::OkStatus();
    }
    google::protobuf::Struct exported;
    (*exported.mutable_fields())["record"].set_string_value(Export(*game));
    console_.SayJson(exported);
    return absl::OkStatus();
  }

  absl::Status Analyze(std::string subject) {
    if (subject.size() == 36 && subject[8] == '-' && subject.find(' ') == std::string::npos) {
      const absl::StatusOr<v1::Game> game = client_.GetGame(Printable(subject));
      if (!game.ok()) return game.status();
      return cli::Analyze(client_, console_, RecordOf(*game), flags_.analysis);
    }
    if (subject == "-") subject = ReadFile(subject, kMaxRecordBytes).value_or("");
    const Record record = ReadGame(subject, flags_.reading);
    if (!record.error.empty()) return absl::InvalidArgumentError(record.error);
    return cli::Analyze(client_, console_, record, flags_.analysis);
  }

  const std::thread::id main_thread_ = std::this_thread::get_id();
  const std::string program_;
  const Flags flags_;
  Console console_;
  Inbox inbox_;
  client::Client client_;
};

int Run(int argc, char** argv) {
  AdoptLibraryLogs([](bool, const std::string&) {});  // Failures reach the player as statuses.
  const absl::StatusOr<Flags> flags = ReadFlags(argc, argv);
  const absl::Status status = flags.ok() ? Commands(argv[0], *flags).Run() : flags.status();
  if (status.ok()) return 0;
  const std::string message = Printable(std::string(status.message()));
  if ((absl::IsUnavailable(status) || absl::IsDeadlineExceeded(status)) &&
      client::ReasonOf(status).empty()) {
    std::cerr
        << "No server answers at " << Printable(flags->connection.server) << ".\n"
        << "Start one with `deploy/run` or `tictactoe-server`, or name another with --server.\n"
        << "A server with TLS needs --tls or --tls_ca, and perhaps --tls_cert.\n(" << message
        << ")\n";
  } else if (absl::IsUnimplemented(status)) {
    std::cerr << "The server is too old for that.\n";
  } else if (absl::IsUnauthenticated(status)) {
    std::cerr << "The server wants one of its API keys. Give it with --api_key_file.\n";
  } else if (!absl::IsAborted(status)) {  // The end of input has been explained already.
    std::cerr << message << '\n';
  }
  return 1;
}

}  // namespace
}  // namespace tictactoe::cli

int main(int argc, char** argv) { return tictactoe::cli::Run(argc, argv); }
