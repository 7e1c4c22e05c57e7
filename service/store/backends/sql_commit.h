// A batch of changes as the statements of one transaction.
#pragma once

#include <span>
#include <vector>

#include "service/store/backends/sql.h"

namespace tictactoe::service {

// What a commit does about a game's row that another transaction holds.
enum class Locks : uint8_t { kWait, kSkip };

// Appends the statements. Returns, for each change, the place of the statement that changes one row
// if the change is made, and none if it conflicts.
std::vector<size_t> AddCommitStatements(std::span<const Change> changes, Locks locks,
                                        std::vector<SqlStatement>& statements);

}  // namespace tictactoe::service
