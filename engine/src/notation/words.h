// The words of a record or a position, apart from what they mean.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tictactoe/engine/notation.h"

namespace tictactoe {

// One game's.
struct Words {
  // The tag's value in lower case, or empty.
  std::string tag(const std::string& name) const;

  std::vector<std::string> words;
  std::map<std::string, std::string> tags;  // By name in lower case.
  int lines_of_two_words = 0;
  bool has_numbered_comment = false;  // Such as "#1 55".
  std::string error;
};

// Takes a file's bytes, and gives at least one game. Leaves out separators, comments, annotations
// and variations. A game ends at its result, or where the next one's tags begin.
std::vector<Words> SplitGames(std::string_view bytes);
// The same for a text that must hold only one.
Words SplitWords(std::string_view bytes);

std::optional<Outcome> ReadResult(std::string_view word);

std::string Lowered(std::string_view text);

// What a reader gives for a text of which it can use nothing.
inline Record Refused(Rules rules, std::string error) {
  return {{}, Position(rules), std::move(error)};
}

}  // namespace tictactoe
