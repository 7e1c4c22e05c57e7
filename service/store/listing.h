// Pages of one owner's games, from the indexes that every backend keeps.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "service/store/database.h"

namespace tictactoe::service {

struct ListQuery {
  Verifier owner;
  std::set<GameState> states;  // Empty is all.
  Labels labels;
  int size = 50;
  std::optional<ListKey> from;  // The greatest key to return.
};

struct Page {
  std::vector<GamePtr> games;
  std::optional<ListKey> next;
  std::vector<absl::Status> damage;  // One for each damaged game that was passed over.
};

// Its cost follows the rarest part of the filter, not the number of games. It is also bounded:
// where two common parts seldom meet, it returns a short page and the place to go on from.
absl::StatusOr<Page> ListPage(Database& database, const ListQuery& query);

std::string WritePageToken(const ListKey& key);
std::optional<ListKey> ReadPageToken(const std::string& token);

}  // namespace tictactoe::service
