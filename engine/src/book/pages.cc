#include "src/book/pages.h"

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tictactoe/engine/notation.h"

namespace tictactoe {
namespace {

std::optional<BookPages::Page> ReadPage(const std::string& line) {
  const size_t colon = line.find(':');
  if (colon == std::string::npos || (line[0] != '0' && line[0] != '1')) return std::nullopt;
  const Tiebreak tiebreak = line[0] == '0' ? Tiebreak::kNone : Tiebreak::kMostBoards;
  const Record record = ReadRecord(line.substr(1, colon - 1), {Variant::kUltimate, tiebreak});
  std::istringstream numbers(line.substr(colon + 1));
  const std::vector<int> scores(std::istream_iterator<int>(numbers), {});
  if (!record.error.empty() || std::ssize(scores) != record.position.CountMoves()) {
    return std::nullopt;
  }
  return BookPages::Page{tiebreak, record.moves, scores};
}

}  // namespace

Position PositionAfter(Tiebreak tiebreak, const std::vector<Move>& record) {
  Position position({Variant::kUltimate, tiebreak});
  for (const Move move : record) position.Play(move);
  return position;
}

std::optional<BookPages> BookPages::Read(std::string_view text) {
  BookPages book;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    const std::optional<Page> page = ReadPage(line);
    if (!page) return std::nullopt;
    book.Put(*page);
  }
  return book;
}

const BookPages& BookPages::Shipped() {
  static const BookPages kPages = Read(
#include "book.inc"
                                      )
                                      .value();
  return kPages;
}

std::string BookPages::Write() const {
  std::vector<std::string> lines;
  for (const auto& [key, filed] : pages_) {
    const Page& page = filed.page;
    std::string line = page.tiebreak == Tiebreak::kNone ? "0 " : "1 ";
    line += WriteRecord(page.record) + ':';
    for (const int score : page.scores) line += ' ' + std::to_string(score);
    lines.push_back(line + '\n');
  }
  std::ranges::sort(lines);
  std::string text;
  for (const std::string& line : lines) text += line;
  return text;
}

void BookPages::Put(const Page& page) {
  const Position position = PositionAfter(page.tiebreak, page.record);
  const Canonical canonical(position);
  pages_.insert_or_assign(canonical.key, Filed{page, position, canonical.symmetry});
}

std::vector<BookPages::Entry> BookPages::Find(const Position& position) const {
  const Canonical canonical(position);
  const auto found = pages_.find(canonical.key);
  if (found == pages_.end()) return {};
  const Filed& filed = found->second;
  std::vector<Entry> entries;
  for (const Move move : filed.position.LegalMoves()) {
    const Move ours = Turned(Turned(move, filed.symmetry), Inverse(canonical.symmetry));
    entries.push_back({ours, filed.page.scores[entries.size()]});
  }
  std::ranges::sort(entries, {}, [](const Entry& one) { return std::pair(-one.score, one.move); });
  return entries;
}

}  // namespace tictactoe
