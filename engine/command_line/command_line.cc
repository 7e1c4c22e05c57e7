#include "command_line.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>

#include "absl/flags/parse.h"
#include "absl/flags/reflection.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace tictactoe {
namespace {

// By name, without those of Abseil and gRPC.
std::map<std::string, absl::CommandLineFlag*> OurFlags() {
  std::map<std::string, absl::CommandLineFlag*> flags;
  for (const auto& [name, flag] : absl::GetAllFlags()) {
    const std::string file = flag->Filename();
    if (absl::EndsWith(file, "main.cc") || absl::EndsWith(file, "flags.cc"))
      flags.emplace(name, flag);
  }
  return flags;
}

void PrintHelp(const Program& program) {
  constexpr size_t kWidth = 79;
  std::cout << program.usage << "\nFlags:\n";
  for (const auto& [name, flag] : OurFlags()) {
    std::cout << "  --" << name << (flag->IsOfType<bool>() ? "" : "=" + flag->DefaultValue());
    size_t column = kWidth;
    const std::string help = flag->Help();
    for (const absl::string_view word : absl::StrSplit(help, ' ')) {
      if (column + 1 + word.size() > kWidth) {
        std::cout << "\n     ";
        column = 5;
      }
      std::cout << ' ' << word;
      column += 1 + word.size();
    }
    std::cout << '\n';
  }
}

void ReadEnvironment(const Program& program) {
  for (const auto& [name, flag] : OurFlags()) {
    const std::string variable =
        std::string(program.environment_prefix) + absl::AsciiStrToUpper(name);
    const char* given = std::getenv(variable.c_str());
    if (given == nullptr) continue;
    // A file of variables saved on Windows leaves a carriage return on each.
    const std::string value(absl::StripAsciiWhitespace(given));
    // An empty variable is as good as none, unless empty is something that the flag can be given.
    if (value.empty() && !flag->DefaultValue().empty()) continue;
    if (std::string error; !flag->ParseFrom(value, &error)) {
      std::cerr << program.name << ": " << variable << " is not a valid --" << name << ". " << error
                << '\n';
      std::exit(1);
    }
  }
}

// Otherwise the next file or socket to be opened would stand in for a closed stream. Reading one of
// these finds its end, and writing fails.
void FillClosedStreams() {
  int descriptor = 0;
  do {
    descriptor = open("/dev/null", O_RDONLY);
  } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
  close(descriptor);
}

void FailIfOutputWasLost() {
  if (std::cout.flush() && std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
  std::cerr << "Standard output could not be written.\n";
  _exit(1);
}

}  // namespace

std::vector<std::string> ReadCommandLine(const Program& program, int argc, char** argv) {
  FillClosedStreams();
  std::atexit(FailIfOutputWasLost);
  for (int i = 1; i < argc && std::string_view(argv[i]) != "--"; ++i) {
    const std::string_view argument = argv[i];
    if (argument == "--version") {
      std::cout << program.name << " " TICTACTOE_VERSION "\n";
      std::exit(0);
    }
    if (argument == "--help" || argument == "-help" || argument == "-h" ||
        (i == 1 && argument == "help")) {
      PrintHelp(program);
      std::exit(0);
    }
  }
  if (!program.environment_prefix.empty()) ReadEnvironment(program);
  const std::vector<char*> rest = absl::ParseCommandLine(argc, argv);
  return {rest.begin() + 1, rest.end()};
}

std::string CheckFlagsAreUsed(int argc, char** argv, const std::string& command,
                              const std::string& used) {
  const std::map<std::string, absl::CommandLineFlag*> flags = OurFlags();
  const std::vector<std::string> names = absl::StrSplit(used, ' ');
  for (int i = 1; i < argc && std::string_view(argv[i]) != "--"; ++i) {
    absl::string_view argument = argv[i];
    if (!absl::ConsumePrefix(&argument, "-")) continue;
    absl::ConsumePrefix(&argument, "-");
    const std::string name(argument.substr(0, argument.find('=')));
    const auto flag = flags.find(name);
    if (flag == flags.end()) continue;
    if (std::ranges::count(names, name) == 0) {
      return absl::StrCat("--", name, " does nothing with ", command,
                          ". Leave it out, or see --help.");
    }
    const bool value_follows = name == argument && !flag->second->IsOfType<bool>();
    if (value_follows) ++i;
  }
  return "";
}

bool AbslParseFlag(absl::string_view text, Variant* variant, std::string* error) {
  *variant = absl::EqualsIgnoreCase(text, "ultimate") ? Variant::kUltimate : Variant::kClassic;
  if (absl::EqualsIgnoreCase(text, AbslUnparseFlag(*variant))) return true;
  *error = "use classic or ultimate";
  return false;
}

bool AbslParseFlag(absl::string_view text, Tiebreak* tiebreak, std::string* error) {
  *tiebreak = absl::EqualsIgnoreCase(text, "most_boards") ? Tiebreak::kMostBoards : Tiebreak::kNone;
  if (absl::EqualsIgnoreCase(text, AbslUnparseFlag(*tiebreak))) return true;
  *error = "use none or most_boards";
  return false;
}

bool AbslParseFlag(absl::string_view text, Notation* notation, std::string* error) {
  *notation = text == "rowcol" ? Notation::kRowColumn : Notation::kStandard;
  *error = "Give standard or rowcol.";
  return text == AbslUnparseFlag(*notation);
}

std::string AbslUnparseFlag(Notation notation) {
  return notation == Notation::kRowColumn ? "rowcol" : "standard";
}

std::string AbslUnparseFlag(Variant variant) {
  return variant == Variant::kClassic ? "classic" : "ultimate";
}
std::string AbslUnparseFlag(Tiebreak tiebreak) {
  return tiebreak == Tiebreak::kNone ? "none" : "most_boards";
}

}  // namespace tictactoe
