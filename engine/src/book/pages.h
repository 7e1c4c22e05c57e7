// The book's contents, and their file. A page holds a position and all that are symmetric to it.
//
// Each line of the file is a page: the tiebreak, as 0 or 1; a record that leads to the position; a
// colon; and the search's score after each legal move in ascending order, for the side that makes
// it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/rules/symmetry.h"

namespace tictactoe {

class BookPages {
 public:
  struct Entry {
    Move move;
    int score;
  };

  struct Page {
    Tiebreak tiebreak;
    std::vector<Move> record;
    std::vector<int> scores = {};
  };

  // Nothing unless `text` is as Write gives it.
  static std::optional<BookPages> Read(std::string_view text);
  // The pages that ship with the library.
  static const BookPages& Shipped();

  std::string Write() const;
  size_t size() const { return pages_.size(); }

  // It takes the place of any page of the same position.
  void Put(const Page& page);
  // Every legal move, best first. Empty if the position has no page.
  std::vector<Entry> Find(const Position& position) const;

 private:
  struct Filed {
    Page page;
    Position position;
    int symmetry;  // As Canonical's.
  };

  std::map<Canonical::Key, Filed> pages_;
};

Position PositionAfter(Tiebreak tiebreak, const std::vector<Move>& record);

}  // namespace tictactoe
