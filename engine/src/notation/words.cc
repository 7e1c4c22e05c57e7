#include "src/notation/words.h"

#include <algorithm>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe {
namespace {

bool IsSeparator(char c) { return c == ' ' || c == ',' || c == ';'; }

bool EndsAWord(char c) { return IsSeparator(c) || c == '{' || c == '#'; }

// `text` begins with '['. Takes the tag off its front, or returns false.
bool TakeTag(std::string_view& text, Words& into) {
  const size_t open = text.find_first_of("\"]");
  if (open == std::string_view::npos || text[open] != '"') return false;
  std::string value;
  size_t at = open + 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    value += text[at];
  }
  const size_t close = text.find_first_not_of(' ', at + 1);
  if (close == std::string_view::npos || text[close] != ']') return false;
  into.tags[Lowered(Trim(text.substr(1, open - 1)))] = Trim(value);
  into.has_tag_after_words = into.has_tag_after_words || !into.words.empty();
  text.remove_prefix(close + 1);
  return true;
}

}  // namespace

std::string Lowered(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

Words SplitWords(std::string_view bytes) {
  Words split;
  split.words.reserve(kMaxMoves);
  bool in_comment = false;
  for (const Line& line : ReadLinesAndComments(bytes)) {
    const size_t words_before = split.words.size();
    for (std::string_view rest = line.text; !rest.empty();) {
      size_t taken = 1;
      if (in_comment) {
        in_comment = rest[0] != '}';
      } else if (rest[0] == '{') {
        in_comment = true;
      } else if (rest[0] == '#') {
        const size_t start = rest.find_first_not_of("# ");
        if (start < rest.size() && rest[start] >= '1' && rest[start] <= '9') {
          split.has_numbered_comment = true;
        }
        break;
      } else if (rest[0] == '[') {
        if (TakeTag(rest, split)) continue;
        split.error = "Line " + std::to_string(line.number) + ", " + Quote(rest) +
                      ": A tag looks like [X \"Ann\"], and moves need no brackets.";
        return split;
      } else if (!IsSeparator(rest[0])) {
        taken = std::ranges::find_if(rest, EndsAWord) - rest.begin();
        split.words.emplace_back(rest.substr(0, taken));
      }
      rest.remove_prefix(taken);
    }
    if (split.words.size() == words_before + 2) ++split.lines_of_two_words;
  }
  if (in_comment) split.error = "A comment that starts with { has no }.";
  return split;
}

}  // namespace tictactoe
