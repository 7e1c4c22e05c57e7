// Whole games as text.
#include <algorithm>
#include <charconv>

#include "src/notation/words.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe {
namespace {

using WordSpan = std::span<const std::string>;

constexpr const char* kTryRowColumn =
    " If these are rows and columns from 0, give --notation=rowcol.";
constexpr const char* kNoRowColumn =
    " Rows and columns are not read here: a move is a cell from 1 to 9, or a board and a cell such "
    "as 53.";

// A move's number counts single moves or pairs. Any other is left on the word, which is then
// refused, so that the last word of "5 1 7." is not dropped.
std::string_view WithoutItsNumber(std::string_view word, size_t moves_before) {
  size_t number = 0;
  const char* end = std::from_chars(word.data(), word.data() + word.size(), number).ptr;
  std::string_view rest = word.substr(end - word.data());
  const bool fits = number == moves_before + 1 || number == moves_before / 2 + 1;
  if (!fits || !rest.starts_with('.')) return word;
  rest.remove_prefix(std::min(rest.find_first_not_of('.'), rest.size()));
  return rest;
}

std::optional<Move> ReadAnyMove(std::string_view word, Variant variant) {
  if (const std::optional<Move> move = ReadMove(word, variant)) return move;
  return variant == Variant::kUltimate ? ReadUgiMove(word) : std::nullopt;
}

// False, with the error set, unless the move is legal.
bool Play(Record& record, std::optional<Move> read, std::string_view text,
          const char* if_unread = nullptr) {
  const Move move = read.value_or(Move{});
  if (const std::optional<Illegal> why = record.position.Check(move)) {
    record.error = "Move " + std::to_string(record.moves.size() + 1) + ", " + Quote(text) + ": " +
                   (!read && if_unread ? if_unread : Explain(*why, record.position, move));
    if (text.find('\0') != std::string_view::npos)
      record.error += " UTF-16 needs a byte order mark.";
    return false;
  }
  record.position.Play(record.moves.emplace_back(move));
  return true;
}

Record PlayStandard(WordSpan words, Record record) {
  const Variant variant = record.position.rules().variant;
  record.moves.reserve(std::min<size_t>(words.size(), kMaxMoves));
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool last = i + 1 == words.size();
    if (const std::optional<Outcome> result = ReadResult(word)) {
      record.result = *result;
      break;
    }
    std::optional<Move> move = ReadAnyMove(word, variant);
    if (!move) {
      const std::string_view rest = WithoutItsNumber(word, record.moves.size());
      if (rest.empty() && !last && !ReadResult(words[i + 1])) continue;
      move = ReadAnyMove(rest, variant);
    }
    if (!Play(record, move, word)) break;
  }
  return record;
}

Record PlayRowsAndColumns(WordSpan words, Record record) {
  const bool classic = record.position.rules().variant == Variant::kClassic;
  const auto in_range = [&](const std::string& word) {
    return word.size() == 1 && word[0] >= '0' && word[0] <= (classic ? '2' : '8');
  };
  // CodinGame tells the first player that the move before was this.
  if (words.size() >= 2 && words[0] == "-1" && words[1] == "-1") words = words.subspan(2);
  for (size_t i = 0; i < words.size(); i += 2) {
    const std::string column = i + 1 < words.size() ? words[i + 1] : "";
    std::optional<Move> move;
    if (in_range(words[i]) && in_range(column)) {
      move = MoveAt(Place{words[i][0] - '0', column[0] - '0'});
      if (classic) move->board = 0;
    }
    const char* form = classic ? "A move is a row and a column, each from 0 to 2."
                               : "A move is a row and a column, each from 0 to 8.";
    if (!Play(record, move, words[i] + " " + column, form)) break;
  }
  return record;
}

bool ReadsAsRowsAndColumns(WordSpan words, Variant variant) {
  const Record record = PlayRowsAndColumns(words, {{}, Position({variant}), ""});
  return record.error.empty() && !record.moves.empty();
}

// Only a numbered move of classic, "1.5", reads as both kinds. The one that reads further is meant.
Variant InferVariant(WordSpan words, const ReadOptions& options) {
  if (options.notation == Notation::kRowColumn) return Variant::kUltimate;
  const auto moves_read = [words](Variant variant) {
    return PlayStandard(words, {{}, Position({variant}), ""}).moves.size();
  };
  const size_t as_ultimate = moves_read(Variant::kUltimate);
  if (as_ultimate == 0) return Variant::kClassic;
  return moves_read(Variant::kClassic) > as_ultimate ? Variant::kClassic : Variant::kUltimate;
}

bool LooksLikeAPosition(WordSpan words) {
  return !words.empty() && words[0].size() >= 9 &&
         words[0].find_first_not_of("xXoO./_-") == std::string::npos;
}

// Fills in from the tags what the options do not state. Returns an error, or nothing.
std::string ApplyTags(const Words& split, ReadOptions& options) {
  if (const std::string variant = split.tag("variant");
      variant == "classic" || variant == "ultimate") {
    const Variant tagged = variant == "classic" ? Variant::kClassic : Variant::kUltimate;
    if (options.variant.value_or(tagged) != tagged) {
      return "The record's Variant tag says " + variant + ", and the other was asked for.";
    }
    options.variant = tagged;
  }
  if (split.tag("tiebreak") == "most_boards") {
    if (options.tiebreak == Tiebreak::kNone) {
      return "The record's Tiebreak tag says most_boards. Ask for that tiebreak, or remove the "
             "tag.";
    }
    options.tiebreak = Tiebreak::kMostBoards;
  }
  if (!split.tag("fen").empty()) return "A FEN tag is not read. Give the start in a Position tag.";
  if (const std::string position = split.tag("position"); !position.empty()) {
    if (!options.position.empty())
      return "The record has a Position tag, so give no other position.";
    options.position = position;
  }
  return "";
}

Record ReadWords(const Words& split, ReadOptions options) {
  const Rules stated = {options.variant.value_or(Variant::kClassic)};
  if (!split.error.empty()) return Refused(stated, split.error);
  if (split.words.empty() && split.tags.empty() && split.has_numbered_comment) {
    return Refused(stated, "There are comments here, and no move: # starts a comment.");
  }
  if (std::string error = ApplyTags(split, options); !error.empty()) return Refused(stated, error);

  const Tiebreak tiebreak = options.tiebreak.value_or(Tiebreak::kNone);
  if (LooksLikeAPosition(split.words) && options.position.empty()) {
    std::string position;
    for (const std::string& word : split.words) position += word + ' ';
    return ReadPosition(position, options.variant, tiebreak);
  }
  const Variant variant = options.variant ? *options.variant : InferVariant(split.words, options);
  Record record = {{}, Position({variant, tiebreak}), ""};
  if (!options.position.empty()) record = ReadPosition(options.position, options.variant, tiebreak);
  if (!record.error.empty()) return record;
  if (split.tags.contains("result")) {
    record.result = ReadResult(split.tags.at("result")).value_or(Outcome::kOpen);
  }
  if (options.notation == Notation::kRowColumn) return PlayRowsAndColumns(split.words, record);

  record = PlayStandard(split.words, std::move(record));
  const bool all_pairs = 2 * split.lines_of_two_words == std::ssize(split.words);
  const std::string advice = options.names_flags ? kTryRowColumn : kNoRowColumn;
  if (!record.error.empty()) {
    if (ReadsAsRowsAndColumns(split.words, Variant::kUltimate)) {
      record.error += advice;
    } else if (all_pairs && ReadsAsRowsAndColumns(split.words, Variant::kClassic)) {
      record.error += advice + (options.names_flags ? " For classic, add --variant=classic." : "");
    }
  } else if (!options.variant && !record.start && all_pairs && split.lines_of_two_words > 1 &&
             ReadsAsRowsAndColumns(split.words, Variant::kUltimate)) {
    const std::string remedy =
        options.names_flags ? "give --variant=classic." : "put them on one line.";
    record.error = "If these are classic moves, " + remedy + advice;
  }
  return record;
}

constexpr const char* kTooLong = "The record is longer than the limit of 1 MiB.";

std::string WriteTag(const std::string& name, const std::string& value) {
  std::string tag = "[" + name + " \"";
  for (const char c : value) {
    if (c == '"' || c == '\\') tag += '\\';
    tag += c;
  }
  return tag + "\"]\n";
}

}  // namespace

Record ReadRecord(std::string_view text, Rules rules) {
  if (text.empty()) return {{}, Position(rules), ""};
  if (text.size() > kMaxRecordBytes) return Refused(rules, kTooLong);
  const Words split = SplitWords(text);
  if (LooksLikeAPosition(split.words) || !split.tag("position").empty()) {
    return Refused(rules, "This looks like a position. A record is moves, such as 5 1 or 55 51.");
  }
  return ReadWords(split,
                   {.variant = rules.variant, .tiebreak = rules.tiebreak, .names_flags = false});
}

Record ReadGame(std::string_view text, const ReadOptions& options) {
  if (text.size() > kMaxRecordBytes) return Refused({}, kTooLong);
  return ReadWords(SplitWords(text), options);
}

std::vector<Record> ReadGames(std::string_view text, const ReadOptions& options) {
  if (text.size() > kMaxRecordBytes) return {Refused({}, kTooLong)};
  std::vector<Record> records;
  for (const Words& game : SplitGames(text)) {
    if (!records.emplace_back(ReadWords(game, options)).error.empty()) break;
  }
  return records;
}

std::string WriteGame(Rules rules, std::span<const Move> moves, Outcome result,
                      std::span<const std::pair<std::string, std::string>> tags) {
  constexpr std::array kResults = {"*", "1-0", "0-1", "1/2-1/2"};
  constexpr size_t kMovesInALine = 10;
  const std::string ending = kResults[static_cast<size_t>(result)];
  std::string text =
      WriteTag("Variant", rules.variant == Variant::kClassic ? "classic" : "ultimate");
  if (rules.tiebreak == Tiebreak::kMostBoards) text += WriteTag("Tiebreak", "most_boards");
  for (const auto& [name, value] : tags) text += WriteTag(name, value);
  text += WriteTag("Result", ending) + '\n';
  for (size_t i = 0; i < moves.size(); ++i) {
    text += std::to_string(i + 1) + ". ";
    text += WriteMove(moves[i]) + ((i + 1) % kMovesInALine == 0 ? '\n' : ' ');
  }
  return text + ending + '\n';
}

}  // namespace tictactoe
