#include "src/notation/words.h"

#include <algorithm>
#include <array>

#include "tictactoe/engine/notation.h"
#include "tictactoe/engine/text.h"

namespace tictactoe {
namespace {

// What a word processor makes of ".
constexpr std::array<std::string_view, 6> kQuotes = {"\"",     "\u201C", "\u201D",
                                                     "\u201E", "\u00AB", "\u00BB"};
// What annotators put after a move, the longest first.
constexpr std::array<std::string_view, 22> kAnnotations = {
    "+/-",    "-/+",    "+/=",    "=/+",    "+-",     "-+",     "+=",     "=+",
    "+",      "=",      "!",      "?",      "\u00B1", "\u2213", "\u2A72", "\u2A71",
    "\u221E", "\u203C", "\u2047", "\u2048", "\u2049", "\u25A1"};
constexpr std::string_view kEllipsis = "\u2026";

bool IsSeparator(char c) { return c == ' ' || c == ',' || c == ';'; }

bool EndsAWord(char c) {
  return IsSeparator(c) || std::string_view("{#()").find(c) != std::string_view::npos;
}

struct Tag {
  std::string_view name;
  std::string value;
  size_t length;
};

// `text` begins with '['.
std::optional<Tag> ReadStraightTag(std::string_view text) {
  const size_t open = text.find_first_of("\"]");
  if (open == std::string_view::npos || text[open] != '"') return std::nullopt;
  std::string value;
  size_t at = open + 1;
  for (; at < text.size() && text[at] != '"'; ++at) {
    if (text[at] == '\\' && at + 1 < text.size()) ++at;
    value += text[at];
  }
  const size_t close = text.find_first_not_of(' ', at + 1);
  if (close == std::string_view::npos || text[close] != ']') return std::nullopt;
  return Tag{text.substr(1, open - 1), value, close + 1};
}

std::optional<Tag> ReadCurlyTag(std::string_view text) {
  const size_t close = text.find(']');
  if (close == std::string_view::npos) return std::nullopt;
  const std::string_view inside = Trim(text.substr(1, close - 1));
  const std::string_view name = inside.substr(0, inside.find(' '));
  std::string_view value = Trim(inside.substr(name.size()));
  const auto first =
      std::ranges::find_if(kQuotes, [&](auto quote) { return value.starts_with(quote); });
  if (first == kQuotes.end()) return std::nullopt;
  value.remove_prefix(first->size());
  const auto last =
      std::ranges::find_if(kQuotes, [&](auto quote) { return value.ends_with(quote); });
  if (last == kQuotes.end()) return std::nullopt;
  value.remove_suffix(last->size());
  return Tag{name, std::string(value), close + 1};
}

// Empty if the word is only an annotation, such as "+-" or "$4".
std::string WithoutAnnotations(std::string_view word) {
  const size_t code = word.rfind('$');
  if (code != std::string_view::npos && code + 1 < word.size() &&
      word.find_first_not_of("0123456789", code + 1) == std::string_view::npos) {
    word = word.substr(0, code);
  }
  const auto is_at_the_end = [&word](std::string_view sign) { return word.ends_with(sign); };
  for (auto sign = kAnnotations.begin(); sign != kAnnotations.end();) {
    sign = std::ranges::find_if(kAnnotations, is_at_the_end);
    if (sign != kAnnotations.end()) word.remove_suffix(sign->size());
  }
  std::string plain(word);
  if (const size_t at = plain.find(kEllipsis); at != std::string::npos) {
    plain.replace(at, kEllipsis.size(), "...");
  }
  return plain;
}

class Splitter {
 public:
  std::vector<Words> Split(std::string_view bytes) && {
    for (const Line& line : ReadLinesAndComments(bytes)) {
      words_in_line_ = 0;
      for (std::string_view rest = line.text; !rest.empty();) {
        const size_t taken = Take(rest);
        if (!game().error.empty()) {
          game().error =
              "Line " + std::to_string(line.number) + ", " + Quote(rest) + ": " + game().error;
          return std::move(games_);
        }
        rest.remove_prefix(taken);
      }
      if (words_in_line_ == 2) ++game().lines_of_two_words;
    }
    if (depth_ > 0) game().error = "A variation that starts with ( has no ).";
    if (in_comment_) game().error = "A comment that starts with { has no }.";
    return std::move(games_);
  }

 private:
  Words& game() { return games_.back(); }

  // Takes whatever `text` starts with, and gives its length.
  size_t Take(std::string_view text) {
    const char first = text[0];
    if (in_comment_ || first == '{') {
      in_comment_ = first != '}';
    } else if (first == '(' || first == ')') {
      TakeParenthesis(first);
    } else if (first == '#' && depth_ == 0) {
      const size_t start = text.find_first_not_of("# ");
      if (start < text.size() && text[start] >= '1' && text[start] <= '9') {
        game().has_numbered_comment = true;
      }
      return text.size();
    } else if (depth_ == 0 && !IsSeparator(first)) {
      return first == '[' ? TakeTag(text) : TakeWord(text);
    }
    return 1;
  }

  void TakeParenthesis(char parenthesis) {
    depth_ += parenthesis == '(' ? 1 : -1;
    if (depth_ < 0 || game().words.empty()) {
      game().error = "Parentheses hold a variation, which follows a move and is skipped.";
    }
  }

  size_t TakeTag(std::string_view text) {
    if (!game().words.empty()) games_.emplace_back();
    std::optional<Tag> tag = ReadStraightTag(text);
    if (!tag) tag = ReadCurlyTag(text);
    if (!tag) {
      game().error = "A tag looks like [X \"Ann\"], and moves need no brackets.";
      return 0;
    }
    game().tags[Lowered(Trim(tag->name))] = Trim(tag->value);
    return tag->length;
  }

  size_t TakeWord(std::string_view text) {
    const size_t length = std::ranges::find_if(text, EndsAWord) - text.begin();
    std::string word = WithoutAnnotations(text.substr(0, length));
    // An annotation that follows nothing is kept, to be refused as a move.
    if (word.empty() && game().words.empty()) word = text.substr(0, length);
    if (word.empty()) return length;
    if (!game().words.empty() && ReadResult(game().words.back())) games_.emplace_back();
    game().words.push_back(std::move(word));
    ++words_in_line_;
    return length;
  }

  std::vector<Words> games_{1};
  bool in_comment_ = false;
  int depth_ = 0;  // Of variations.
  int words_in_line_ = 0;
};

}  // namespace

std::string Words::tag(const std::string& name) const {
  return tags.contains(name) ? Lowered(tags.at(name)) : "";
}

std::string Lowered(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lowered;
}

std::optional<Outcome> ReadResult(std::string_view word) {
  if (word == "1-0" || word == "1\u20130") return Outcome::kXWon;
  if (word == "0-1" || word == "0\u20131") return Outcome::kOWon;
  if (word == "1/2-1/2" || word == "\u00BD-\u00BD" || word == "\u00BD\u2013\u00BD")
    return Outcome::kDrawn;
  if (word == "*") return Outcome::kOpen;
  return std::nullopt;
}

std::vector<Words> SplitGames(std::string_view bytes) { return Splitter().Split(bytes); }

Words SplitWords(std::string_view bytes) {
  std::vector<Words> games = SplitGames(bytes);
  if (games.size() > 1 && games.back().error.empty()) {
    games.back().error = "This holds several games. Give one at a time.";
  }
  return std::move(games.back());
}

}  // namespace tictactoe
