// tictactoe-engine: the engine alone, with no network.
#include <cerrno>
#include <cstring>
#include <iostream>

#include "absl/flags/flag.h"
#include "absl/strings/str_format.h"
#include "command_line/command_line.h"
#include "files/files.h"
#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/search.h"
#include "tictactoe/engine/walk.h"
#include "ugi.h"

ABSL_FLAG(tictactoe::Stated<tictactoe::Variant>, variant, {},
          "classic or ultimate. Unless it is given, a record or a position says which.");
ABSL_FLAG(tictactoe::Stated<tictactoe::Tiebreak>, tiebreak, {},
          "none or most_boards (Ultimate only).");
ABSL_FLAG(tictactoe::Notation, notation, tictactoe::Notation::kStandard,
          "standard, or rowcol for moves that are a row and a column from 0.");
ABSL_FLAG(std::string, position, "", "perft, replay: a position to start from.");
ABSL_FLAG(int, depth, 1, "perft: the length of the move sequences to count.");
ABSL_FLAG(std::string, moves, "", "perft: a record of the moves to start after.");

namespace tictactoe {
namespace {

constexpr Program kProgram = {"tictactoe-engine", R"(The tic-tac-toe engine.

  tictactoe-engine               play Ultimate by UGI on standard input and output
  tictactoe-engine perft         count move sequences
  tictactoe-engine replay FILE   check each game of a file and show how it ends (- is standard input)
  tictactoe-engine bench         time the rules and the search

Examples:
  tictactoe-engine perft --variant=ultimate --depth=7
  echo 1 3 4 8 7 | tictactoe-engine replay -
  tictactoe-engine replay --position='x.o.x.... o'
)"};

int Fail(const std::string& message) {
  std::cerr << kProgram.name << ": " << message << '\n';
  return 1;
}

ReadOptions OptionsOfFlags() {
  return {absl::GetFlag(FLAGS_variant).value, absl::GetFlag(FLAGS_tiebreak).value,
          absl::GetFlag(FLAGS_notation), absl::GetFlag(FLAGS_position)};
}

// Empty if the record can be used.
std::string ErrorOf(const Record& record) {
  const bool impossible =
      record.position.rules() == Rules{Variant::kClassic, Tiebreak::kMostBoards};
  return record.error.empty() && impossible ? "--tiebreak needs --variant=ultimate." : record.error;
}

int CountSequences() {
  const int depth = absl::GetFlag(FLAGS_depth);
  if (depth < 0 || depth > kMaxMoves) return Fail("--depth must be from 0 to 81.");
  const Record record = ReadGame(absl::GetFlag(FLAGS_moves), OptionsOfFlags());
  if (const std::string error = ErrorOf(record); !error.empty()) return Fail(error);
  std::cout << Perft(record.position, depth) << '\n';
  return 0;
}

void PrintPosition(const Position& position) {
  const std::vector<std::string> rows = WriteRows(position);
  for (size_t row = 0; row < rows.size(); ++row) {
    if (row == 3 || row == 6) std::cout << "------+-------+------\n";
    for (size_t column = 0; column < rows.size(); ++column) {
      std::cout << (column == 0 ? "" : column % 3 == 0 ? " | " : " ") << rows[row][column];
    }
    std::cout << '\n';
  }
  if (position.over()) {
    constexpr std::array kResults = {"", "X wins", "O wins", "draw"};
    std::cout << kResults[static_cast<size_t>(position.outcome())];
  } else {
    std::cout << Letter(position.turn()) << " to move";
    if (position.required_board() != 0) std::cout << " in board " << position.required_board();
  }
  std::cout << '\n';
}

int Replay(std::string_view text) {
  const std::vector<Record> games = ReadGames(text, OptionsOfFlags());
  for (int number = 1; const Record& game : games) {
    const std::string name = games.size() == 1 ? "" : "Game " + std::to_string(number);
    if (const std::string error = ErrorOf(game); !error.empty()) {
      return Fail(name.empty() ? error : absl::StrFormat("%s: %s", name, error));
    }
    if (!name.empty()) std::cout << (number > 1 ? "\n" : "") << name << '\n';
    PrintPosition(game.position);
    ++number;
  }
  return 0;
}

int ReplayFile(const std::string& path) {
  const std::optional<std::string> text = ReadFile(path, kMaxRecordBytes);
  return text ? Replay(*text) : Fail("Cannot read " + path + ": " + std::strerror(errno));
}

// Each count is the same on every machine, so a changed count is changed behaviour.
int Bench() {
  const auto time = [](const char* unit, auto count) {
    const auto start = std::chrono::steady_clock::now();
    const uint64_t total = count();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    absl::PrintF("%12d %-16s %12.0f a second\n", total, unit,
                 static_cast<double>(total) / seconds.count());
  };
  const Position start({Variant::kUltimate, Tiebreak::kNone});
  time("perft leaves", [&] { return Perft(start, 9); });
  time("random playouts", [&] {
    constexpr int kPlayouts = 2'000'000;
    Random random(1);
    Playouts(start, kPlayouts, random);
    return kPlayouts;
  });
  time("search nodes", [&] {
    Searcher searcher;
    uint64_t nodes = 0;
    for (Position position = start; !position.over();) {
      const Analysis analysis = searcher.Search(position, {.depth = 18});
      nodes += analysis.nodes;
      position.Play(analysis.best_move());
    }
    return nodes;
  });
  return 0;
}

std::string FlagsUsedBy(const std::string& command) {
  if (command == "replay") return "variant tiebreak notation position";
  return command == "perft" ? "variant tiebreak notation position depth moves" : "";
}

int Run(int argc, char** argv) {
  const std::vector<std::string> words = ReadCommandLine(kProgram, argc, argv);
  const std::string command = words.empty() ? "UGI" : words[0];
  if (const std::string error = CheckFlagsAreUsed(argc, argv, command, FlagsUsedBy(command));
      !error.empty()) {
    return Fail(error);
  }
  if (words.empty()) {
    SpeakUgi(std::cin, std::cout);
    return 0;
  }
  if (words[0] == "perft" && words.size() == 1) return CountSequences();
  if (words[0] == "replay" && words.size() == 2) return ReplayFile(words[1]);
  if (words[0] == "replay" && words.size() == 1 && !absl::GetFlag(FLAGS_position).empty())
    return Replay("");
  if (words[0] == "bench" && words.size() == 1) return Bench();
  return Fail("Expected perft, replay FILE or bench. See --help.");
}

}  // namespace
}  // namespace tictactoe

int main(int argc, char** argv) { return tictactoe::Run(argc, argv); }
