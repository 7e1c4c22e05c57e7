// The words of a record or a position, apart from what they mean.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "tictactoe/engine/notation.h"

namespace tictactoe {

struct Words {
  std::vector<std::string> words;
  std::map<std::string, std::string> tags;  // By name in lower case.
  int lines_of_two_words = 0;
  bool has_tag_after_words = false;
  bool has_numbered_comment = false;  // Such as "#1 55".
  std::string error;
};

// Takes a file's bytes. Leaves out comments, and the separators.
Words SplitWords(std::string_view bytes);

std::string Lowered(std::string_view text);

// What a reader gives for a text of which it can use nothing.
inline Record Refused(Rules rules, std::string error) {
  return {{}, Position(rules), std::move(error)};
}

}  // namespace tictactoe
