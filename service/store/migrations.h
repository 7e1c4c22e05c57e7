// The tables, as the steps that make them. A backend runs those that its database lacks, in order
// and in one transaction, under a lock that makes replicas take turns.
#pragma once

#include <span>
#include <string_view>

namespace tictactoe::service {

// The oldest server that can use the tables. Only a step that older servers would misuse raises it.
inline constexpr int kSchemaVersion = 1;

struct Migration {
  std::string_view sqlite;
  std::string_view postgres;
};

// Only append. The first step has run if the tables exist, and each later one has a row in the
// table `migrations` once it has.
std::span<const Migration> Migrations();

}  // namespace tictactoe::service
