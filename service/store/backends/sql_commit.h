// A batch of changes as the statements of one transaction.
#pragma once

#include <span>
#include <vector>

#include "service/store/backends/sql.h"

namespace tictactoe::service {

// What a commit does about a game's row that another transaction holds.
enum class Locks : uint8_t { kWait, kSkip };

// A transaction that makes as many of a batch's changes as do not conflict.
class SqlCommit {
 public:
  SqlCommit(std::span<const Change> changes, Locks locks, bool has_row_locks);

  std::span<const SqlStatement> statements() const { return statements_; }
  // For each change, whether the transaction that gave `results` made it.
  std::vector<bool> Made(std::span<const SqlResult> results) const;

 private:
  // Where one change's statements are. It is made if the first changes a row, and the second none.
  struct Places {
    size_t row = 0;
    std::optional<size_t> undo;
  };

  void AddRowStatements(std::span<const Change> changes, Locks locks,
                        std::span<const int64_t> places_after);
  void Add(std::vector<SqlStatement>&& more);

  std::vector<SqlStatement> statements_;
  std::vector<Places> places_;
};

}  // namespace tictactoe::service
