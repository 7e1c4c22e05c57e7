// The server's commands for a store at rest.
#pragma once

#include "absl/strings/str_split.h"
#include "tests/support/process.h"

namespace tictactoe::testing {

inline Words ToolCommand(const std::string& store, Words words) {
  words.insert(words.begin(), {Binary("tictactoe-server"), "--store=" + store});
  return words;
}

inline Ran RunTool(const std::string& store, const Words& words) {
  return Execute(ToolCommand(store, words));
}

inline Words LinesOf(const std::string& text) {
  return absl::StrSplit(text, '\n', absl::SkipEmpty());
}

}  // namespace tictactoe::testing
