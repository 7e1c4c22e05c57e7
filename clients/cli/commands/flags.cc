#include "clients/cli/commands/flags.h"

#include <cerrno>
#include <cstring>

#include "absl/flags/flag.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/signals.h"
#include "command_line/command_line.h"
#include "files/files.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

ABSL_FLAG(std::string, server, tictactoe::client::Options().server, "The server's HOST:PORT.");
ABSL_FLAG(tictactoe::Stated<tictactoe::Variant>, variant, {},
          "classic or ultimate. Unless it is given, a record or a position says which.");
ABSL_FLAG(tictactoe::Stated<tictactoe::Tiebreak>, tiebreak, {},
          "none or most_boards: who wins Ultimate if nobody has a line.");
ABSL_FLAG(tictactoe::Notation, notation, tictactoe::Notation::kStandard,
          "standard, or rowcol for moves that are a row and a column from 0.");
ABSL_FLAG(std::string, position, "", "analyze: a position, such as '....x.... o'.");
ABSL_FLAG(bool, all_moves, false, "analyze: score every legal move.");
ABSL_FLAG(int, bot, 0, "play: face the computer, at a level from 1 to 10.");
ABSL_FLAG(std::string, as, "", "x or o: your side against a bot, as host, or when resuming.");
ABSL_FLAG(std::string, name, "", "Your name, against a bot or with host, join, seek and the like.");
ABSL_FLAG(std::string, x_name, "", "play: the first player's name.");
ABSL_FLAG(std::string, o_name, "", "play: the second player's name.");
ABSL_FLAG(std::string, clock, "", "5m for a bank, 5m+3s to add an increment, 30s/move or 1d/move.");
ABSL_FLAG(std::string, allow, "",
          "Any of draw,takeback,abort,rematch,claim, or all, or none. The default is all "
          "on a terminal, and none when piped or with --json.");
ABSL_FLAG(std::string, first_move, "0",
          "How long each player has for a first move, before the game is called off.");
ABSL_FLAG(std::string, join_timeout, "0",
          "host: how long to wait for the friend, before the game is called off.");
ABSL_FLAG(bool, feed, false, "play, host: put the game in your feed.");
ABSL_FLAG(std::string, cursor, "", "feed: go on after this cursor, which --json prints.");
ABSL_FLAG(bool, from_now, false, "feed: leave out what has happened already.");
ABSL_FLAG(std::string, opening, "", "A record of moves to start the game after.");
ABSL_FLAG(absl::Duration, time, absl::ZeroDuration(),
          "analyze: the time for each position, up to 5s. With --engine: the most for a move. 0 "
          "picks one to suit.");
ABSL_FLAG(
    std::string, engine, "",
    "play, host, join, resume, bot: a shell command that starts a UGI engine, to play your seat.");
ABSL_FLAG(bool, all, false, "export: all of your games.");
ABSL_FLAG(bool, rated, false,
          "play, host, seek, challenge, tournament, bot: the result changes ratings.");
ABSL_FLAG(std::string, room, "",
          "seek, lobby, tournament, bot: a room's name, in place of the public one.");
ABSL_FLAG(bool, engines, false, "top: the engines' ladder.");
ABSL_FLAG(std::string, system, "swiss", "tournament: swiss or round_robin.");
ABSL_FLAG(int, rounds, 0, "tournament: the rounds of a Swiss, up to 20. 0 picks a number to suit.");
ABSL_FLAG(int, games, 2, "tournament: the games in each meeting, 1 or 2.");
ABSL_FLAG(std::string, starts_in, "", "tournament: how soon it starts by itself, such as 10m.");
ABSL_FLAG(int, max_games, 2,
          "bot: the most games at once, up to 64. Each has an engine of its own.");
ABSL_FLAG(std::string, tournament, "", "bot: the id or link of a tournament to join.");
ABSL_FLAG(bool, plain, false, "Print lines and read a prompt, even on a terminal.");
ABSL_FLAG(bool, ascii, false, "Draw with ASCII characters only.");
ABSL_FLAG(bool, json, false, "Print one JSON value a line, for scripts.");
ABSL_FLAG(bool, tls, false, "Use TLS, trusting the system's authorities.");
ABSL_FLAG(tictactoe::GivenText, tls_ca, {}, "Use TLS, trusting the certificates in this PEM file.");
ABSL_FLAG(std::string, tls_cert, "", "A PEM certificate for a server that wants one.");
ABSL_FLAG(std::string, tls_key, "", "The PEM key of --tls_cert.");
ABSL_FLAG(std::string, api_key_file, "", "A file whose first key is sent with every call.");

namespace tictactoe::cli {
namespace {

constexpr Program kProgram = {"tictactoe",
                              R"(Plays classic and Ultimate tic-tac-toe on a tictactoe-server.

  tictactoe                a menu, on a terminal
  tictactoe play           two people at this keyboard, or you and a --bot
  tictactoe host           start a game, and print the command for a friend
  tictactoe join CODE      take the seat that a friend has offered; a link will do
  tictactoe resume [ID]    return to one of your games, or the latest unfinished;
                           a seat link from a browser will do
  tictactoe watch ID       follow any game to its end
  tictactoe show ID        draw any game as it is now
  tictactoe list           list the games that you have made or joined
  tictactoe feed           follow all that you have made with --feed
  tictactoe delete ID      remove a game that you have made
  tictactoe export ID      print any game as a record with tags; --all, all of yours
  tictactoe analyze GAME   the best move, or a finished game's course and mistakes;
                           GAME is an id, a record, a position, or - to read one
  tictactoe puzzle [ID]    find the one move that wins; puzzle daily, the day's

  tictactoe seek           be paired with someone who wants the same game
  tictactoe challenge WHO  ask one player for a game, by their id or page
  tictactoe lobby          who is waiting; lobby accept ID, lobby cancel [ID]
  tictactoe top            the ladder
  tictactoe tournament     list what an organiser and a player can do
  tictactoe bot            keep an --engine online; with --clock, in the lobby too
  tictactoe player         say who you are on this server; or add link, login CODE,
                           rename NAME, logout, logout others, or delete
  tictactoe admin          list what an admin can do

The first few characters of an ID will do, for a game that list shows.

Examples:
  tictactoe play --variant=ultimate --bot=4
  tictactoe host --name=Ann --clock=5m+3s
  tictactoe join CODE --engine=tictactoe-engine
  tictactoe analyze 1 3 4 8 7

Without --bot, play reads any name that it lacks before it reads moves:
  printf '5\n1\n' | tictactoe play --x_name=Ann --o_name=Bob

Each flag can also come from the environment: TICTACTOE_SERVER for --server.
)",
                              "TICTACTOE_"};

// As Abseil reads one, after any number of days: "90s", "1h30m", "1d", "2d12h".
bool ReadSpan(absl::string_view text, google::protobuf::Duration& out) {
  absl::Duration span;
  absl::Duration days;
  if (const size_t end = text.find('d'); end != absl::string_view::npos) {
    if (!absl::ParseDuration(absl::StrCat(text.substr(0, end), "h"), &days)) return false;
    text = end + 1 == text.size() ? "0" : text.substr(end + 1);
  }
  if (!absl::ParseDuration(text, &span) || std::min(days, span) < absl::ZeroDuration())
    return false;
  WriteSpan(24 * days + span, out);
  return true;
}

// The flags that a command reads. Those that say how to connect and to print go with any.
std::string FlagsUsedBy(const std::string& command, const Flags& flags) {
  std::string common = "server tls tls_ca tls_cert tls_key api_key_file json plain ascii ";
  const std::string rules = "variant tiebreak notation ";
  const std::string new_game = rules + "opening clock allow first_move feed x_name o_name rated ";
  const std::string seek = rules + "clock first_move rated name ";
  const std::string engine = flags.engine.empty() ? "engine " : "engine time ";
  const bool one_person = flags.bot != 0 || !flags.engine.empty();
  if (command == "play") return common + new_game + engine + (one_person ? "bot as name" : "bot");
  if (command == "host") return common + new_game + engine + "as name join_timeout";
  if (command == "join") return common + engine + "name";
  if (command == "resume") return common + engine + "as";
  if (command == "seek") return common + seek + "room";
  if (command == "challenge") return common + seek;
  if (command == "lobby") return common + "room name";
  if (command == "puzzle") return common + "name";
  if (command == "top") return common + "variant engines";
  if (command == "tournament") return common + seek + "room system rounds games starts_in";
  if (command == "bot") return common + seek + "engine time room max_games tournament";
  if (command == "export") return common + "all";
  if (command == "feed") return common + "cursor from_now";
  if (command == "analyze") return common + rules + "position all_moves time";
  if (command == "the menu") return common + new_game + "engine bot as name join_timeout room";
  return common;
}

// The clock must have been read already.
absl::Status ReadWhatToTurnOn(Flags& flags) {
  v1::CreateGameRequest& game = flags.game;
  game.set_feed(absl::GetFlag(FLAGS_feed));
  game.set_rated(absl::GetFlag(FLAGS_rated));
  google::protobuf::Duration first_move;
  google::protobuf::Duration join_timeout;
  if (!ReadSpan(absl::GetFlag(FLAGS_first_move), first_move) ||
      !ReadSpan(absl::GetFlag(FLAGS_join_timeout), join_timeout)) {
    return absl::InvalidArgumentError("--first_move and --join_timeout look like 30s, 5m or 1d.");
  }
  if (Span(first_move) != absl::ZeroDuration()) {
    *game.mutable_time_control()->mutable_first_move() = first_move;
  }
  if (Span(join_timeout) != absl::ZeroDuration()) *game.mutable_join_timeout() = join_timeout;

  const std::string list = absl::AsciiStrToLower(absl::GetFlag(FLAGS_allow));
  flags.allow_given = !list.empty();
  const std::vector<std::string> words =
      absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty());
  for (const std::string& word : words) {
    if (!TurnOn(word, game)) {
      return absl::InvalidArgumentError(
          "--allow: " + Quote(word) +
          " is not draw, takeback, abort, rematch, claim, all or none.");
    }
  }
  return absl::OkStatus();
}

// The game's settings must have been read already.
absl::Status ReadTournament(Flags& flags) {
  v1::CreateTournamentRequest& tournament = flags.tournament;
  const std::string system = absl::AsciiStrToLower(absl::GetFlag(FLAGS_system));
  if (system != "swiss" && system != "round_robin") {
    return absl::InvalidArgumentError("--system is swiss or round_robin.");
  }
  tournament.set_system(system == "swiss" ? v1::TOURNAMENT_SYSTEM_SWISS
                                          : v1::TOURNAMENT_SYSTEM_ROUND_ROBIN);
  tournament.set_rounds(absl::GetFlag(FLAGS_rounds));
  tournament.set_games_per_pairing(absl::GetFlag(FLAGS_games));
  tournament.set_room(flags.room);
  tournament.set_variant(flags.game.variant());
  tournament.set_tiebreak(flags.game.tiebreak());
  *tournament.mutable_time_control() = flags.game.time_control();
  tournament.set_rated(flags.game.rated());
  const std::string starts_in = absl::GetFlag(FLAGS_starts_in);
  if (starts_in.empty()) return absl::OkStatus();
  google::protobuf::Duration wait;
  if (!ReadSpan(starts_in, wait))
    return absl::InvalidArgumentError("--starts_in looks like 30s, 10m or 1d.");
  tournament.mutable_start_time()->set_seconds(absl::ToUnixSeconds(absl::Now() + Span(wait)));
  return absl::OkStatus();
}

absl::Status ReadConnection(Flags& flags) {
  client::Options& options = flags.connection;
  options.server = absl::GetFlag(FLAGS_server);
  options.tls = absl::GetFlag(FLAGS_tls);
  const std::optional<std::string> authorities = absl::GetFlag(FLAGS_tls_ca).text;
  if (authorities == "" && !options.tls) {
    return absl::InvalidArgumentError(
        "--tls_ca, or its variable, is set and empty, which would leave TLS off. Name a file.");
  }
  options.tls_ca = authorities.value_or("");
  options.tls_cert = absl::GetFlag(FLAGS_tls_cert);
  options.tls_key = absl::GetFlag(FLAGS_tls_key);
  const std::string key_file = absl::GetFlag(FLAGS_api_key_file);
  flags.api_key_file = key_file;

  if (key_file.empty()) return absl::OkStatus();
  const std::optional<std::string> text = ReadFile(key_file, 1 << 20);
  if (!text) {
    return absl::InvalidArgumentError("Cannot read " + key_file + ": " + std::strerror(errno));
  }
  const std::vector<Line> keys = ReadLines(*text);
  if (keys.empty()) return absl::InvalidArgumentError(key_file + " holds no key.");
  options.api_key = keys.front().text;
  return absl::OkStatus();
}

}  // namespace

bool ReadClock(absl::string_view text, v1::TimeControl& control) {
  if (absl::ConsumeSuffix(&text, "/move")) return ReadSpan(text, *control.mutable_per_move());
  const std::vector<absl::string_view> parts = absl::StrSplit(text, absl::MaxSplits('+', 1));
  return ReadSpan(parts[0], *control.mutable_initial()) &&
         (parts.size() == 1 || ReadSpan(parts[1], *control.mutable_increment()));
}

absl::StatusOr<v1::GameResult> ReadResult(const std::string& word) {
  const std::map<std::string, v1::GameResult> results = {{"x", v1::GAME_RESULT_X_WINS},
                                                         {"o", v1::GAME_RESULT_O_WINS},
                                                         {"draw", v1::GAME_RESULT_DRAW},
                                                         {"abort", v1::GAME_RESULT_ABORTED}};
  const auto result = results.find(absl::AsciiStrToLower(word));
  if (result == results.end())
    return absl::InvalidArgumentError("The result is x, o, draw or abort.");
  return result->second;
}

bool TurnOn(std::string_view word, v1::CreateGameRequest& game) {
  bool known = word == "none";
  const auto names = [&](std::string_view name) {
    const bool named = word == name || word == "all";
    known = known || named;
    return named;
  };
  if (names("draw")) game.mutable_allow()->set_draw(true);
  if (names("takeback") && !(word == "all" && game.rated()))
    game.mutable_allow()->set_takeback(true);
  if (names("abort")) game.mutable_allow()->set_abort(true);
  if (names("rematch")) game.mutable_allow()->set_rematch(true);
  if (names("claim") && game.has_time_control()) game.mutable_allow()->set_claim(true);
  if (names("forgive_outages") && game.has_time_control()) {
    game.mutable_time_control()->set_forgive_outages(true);
  }
  return known;
}

absl::Status CheckName(const std::string& name) {
  if (IsPrintable(name) && CountCodePoints(Trim(name)) <= 64) return absl::OkStatus();
  return absl::InvalidArgumentError(
      "A name is up to 64 characters of UTF-8, with no control characters.");
}

absl::StatusOr<Flags> ReadFlags(int argc, char** argv) {
  Flags flags = {.program = argv[0],
                 .words = ReadCommandLine(kProgram, argc, argv),
                 .json = absl::GetFlag(FLAGS_json),
                 .plain = absl::GetFlag(FLAGS_plain),
                 .ascii = absl::GetFlag(FLAGS_ascii),
                 .reading = {absl::GetFlag(FLAGS_variant).value,
                             absl::GetFlag(FLAGS_tiebreak).value, absl::GetFlag(FLAGS_notation)},
                 .bot = absl::GetFlag(FLAGS_bot),
                 .name = absl::GetFlag(FLAGS_name),
                 .analysis = {absl::GetFlag(FLAGS_time), absl::GetFlag(FLAGS_all_moves)},
                 .engine = absl::GetFlag(FLAGS_engine),
                 .all = absl::GetFlag(FLAGS_all),
                 .room = absl::GetFlag(FLAGS_room),
                 .engines = absl::GetFlag(FLAGS_engines),
                 .max_games = absl::GetFlag(FLAGS_max_games),
                 .join_tournament = absl::GetFlag(FLAGS_tournament)};
  const std::string command = flags.words.empty() ? "the menu" : flags.words[0];
  const std::string unused = CheckFlagsAreUsed(argc, argv, command, FlagsUsedBy(command, flags));
  if (!unused.empty()) return absl::InvalidArgumentError(Printable(unused));
  if (flags.analysis.time < absl::ZeroDuration()) {
    return absl::InvalidArgumentError("--time cannot be negative.");
  }
  if (flags.bot < 0 || flags.bot > 10) {
    return absl::InvalidArgumentError("--bot is a level from 1 to 10.");
  }
  if (flags.max_games < 1 || flags.max_games > kMostChildGroups) {
    return absl::InvalidArgumentError("--max_games is from 1 to 64.");
  }
  const std::string side = absl::AsciiStrToLower(absl::GetFlag(FLAGS_as));
  if (side == "x") flags.side = v1::MARK_X;
  if (side == "o") flags.side = v1::MARK_O;
  if (!side.empty() && flags.side == v1::MARK_UNSPECIFIED) {
    return absl::InvalidArgumentError("--as is x or o.");
  }

  v1::CreateGameRequest& game = flags.game;
  game.mutable_x()->set_name(absl::GetFlag(FLAGS_x_name));
  game.mutable_o()->set_name(absl::GetFlag(FLAGS_o_name));
  const Record opening = ReadGame(absl::GetFlag(FLAGS_opening), flags.reading);
  if (!opening.error.empty()) return absl::InvalidArgumentError("--opening: " + opening.error);
  if (opening.start) {
    return absl::InvalidArgumentError("--opening is moves, not a position.");
  }
  flags.reading.position = absl::GetFlag(FLAGS_position);
  game.set_variant(ToProto(opening.position.rules().variant));
  // Engines play only Ultimate, so it need not be said.
  if (!flags.engine.empty() && !flags.reading.variant && opening.moves.empty()) {
    game.set_variant(v1::VARIANT_ULTIMATE);
  }
  game.set_tiebreak(ToProto(opening.position.rules().tiebreak));
  game.set_opening(WriteRecord(opening.moves));
  if (const std::string clock = absl::GetFlag(FLAGS_clock);
      !clock.empty() && !ReadClock(clock, *game.mutable_time_control())) {
    return absl::InvalidArgumentError("--clock looks like 5m, 5m+3s, 30s/move or 1d/move.");
  }
  flags.feed.set_cursor(Printable(absl::GetFlag(FLAGS_cursor)));
  flags.feed.set_from_now(absl::GetFlag(FLAGS_from_now));
  absl::Status status = ReadConnection(flags);
  status.Update(ReadWhatToTurnOn(flags));
  status.Update(ReadTournament(flags));
  for (const std::string& name : {flags.name, flags.room, game.x().name(), game.o().name()}) {
    status.Update(CheckName(name));
  }
  return status.ok() ? absl::StatusOr<Flags>(std::move(flags)) : status;
}

}  // namespace tictactoe::cli
