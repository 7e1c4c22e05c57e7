// The way that all of the project's programs read their arguments.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/string_view.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe {

struct Program {
  std::string_view name;
  std::string_view usage;  // What --help prints above the flags.
  // If set, a flag such as --listen that is not given is read from this plus LISTEN.
  std::string_view environment_prefix = {};
};

// Sets the Abseil flags and returns the other arguments. Exits 0 after --help, which lists only
// this project's flags, and after --version; exits 1 on a bad flag. From then on, a program
// whose standard output could not be written exits 1.
std::vector<std::string> ReadCommandLine(const Program& program, int argc, char** argv);

// Says which flag on the command line `command` would ignore, or gives "" if it uses them all.
// `used` is their names, with spaces between. Variables do not count, since they are set for many
// commands.
std::string CheckFlagsAreUsed(int argc, char** argv, const std::string& command,
                              const std::string& used);

// Abseil finds these by name, to make flags of these types.
bool AbslParseFlag(absl::string_view text, Variant* variant, std::string* error);
bool AbslParseFlag(absl::string_view text, Tiebreak* tiebreak, std::string* error);
bool AbslParseFlag(absl::string_view text, Notation* notation, std::string* error);
std::string AbslUnparseFlag(Notation notation);
std::string AbslUnparseFlag(Variant variant);
std::string AbslUnparseFlag(Tiebreak tiebreak);

// A flag that tells text given as empty, as an unset shell variable leaves it, from text not given.
// It is for flags that protect something, which must not be dropped in silence.
struct GivenText {
  friend bool AbslParseFlag(absl::string_view text, GivenText* flag, std::string* /*error*/) {
    flag->text = std::string(text);
    return true;
  }
  friend std::string AbslUnparseFlag(const GivenText& flag) { return flag.text.value_or(""); }

  std::optional<std::string> text;
};

// A flag that tells its default from the same value given on purpose.
template <typename T>
struct Stated {
  friend bool AbslParseFlag(absl::string_view text, Stated* flag, std::string* error) {
    return AbslParseFlag(text, &flag->value.emplace(), error);
  }
  friend std::string AbslUnparseFlag(const Stated& flag) {
    return AbslUnparseFlag(flag.value.value_or(T()));
  }

  std::optional<T> value;
};

}  // namespace tictactoe
