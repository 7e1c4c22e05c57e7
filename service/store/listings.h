// The table `listings`, and pages of one owner's games from it. An index is a sorted set of games
// with a name. Each game is in one for its owner and state, and in one for its owner and each
// label; and in the same for each of its players, whose Verifier then stands for the owner.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "service/store/games.h"

namespace tictactoe::service {

// A game's place in a listing, where greater comes first.
struct ListKey {
  int64_t created;  // In Unix microseconds.
  GameId id;

  static ListKey Of(const Game& game) {
    return {absl::ToUnixMicros(game.create_time()), game.id()};
  }
  friend auto operator<=>(const ListKey&, const ListKey&) = default;
};

// The names of all an owner's indexes begin with this.
std::string IndexPrefix(const Verifier& owner);
// The byte that follows the id in a player's prefix, and follows no owner's.
inline constexpr char kPlayersIndex = '\xff';
// The rows that the game has, as name, created and id. None if it is null.
std::set<SqlRow> ListingsOf(const GamePtr& game);
// Adds what must follow the change's own statement.
void AddListingWrites(const Change& change, SqlStatements& writes);
// A damaged game's labels are unknown, so this looks through all of its owner's indexes. Its
// players are unknown too, so their rows stay, and lists pass over them.
SqlStatement DelistDamaged(const Verifier& owner, const GameId& id);

// Up to `limit` of the games in the indexes of `owner`, from `from` down, without reading them.
absl::StatusOr<std::vector<ListKey>> ListKeys(SqlConnection& sql, const Verifier& owner,
                                              std::optional<ListKey> from, int limit);
// How many games `owner` has in `state`, counted up to `most`.
absl::StatusOr<int> CountListed(SqlConnection& sql, const Verifier& owner, GameState state,
                                int most);
// The greatest key below `key`.
ListKey Before(ListKey key);

struct ListQuery {
  std::optional<Verifier> owner;  // Nothing is every owner, which reads the whole table.
  std::set<GameState> states;     // Empty is all.
  Labels labels;
  int size = 50;
  std::optional<ListKey> from;          // The greatest key to return.
  std::optional<Verifier> within = {};  // Keeps the games that this owner has too.
};

struct Page {
  std::vector<GamePtr> games;
  std::optional<ListKey> next;
  std::vector<absl::Status> damage;  // One for each damaged game that was passed over.
};

// Its cost follows the rarest part of the filter, not the number of games. It is also bounded:
// where two common parts seldom meet, it returns a short page and the place to go on from.
absl::StatusOr<Page> ListPage(SqlConnection& sql, const ListQuery& query,
                              const Retention& retention);

std::string WritePageToken(const ListKey& key);
std::optional<ListKey> ReadPageToken(const std::string& token);

}  // namespace tictactoe::service
