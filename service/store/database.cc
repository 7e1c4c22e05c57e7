#include "service/store/database.h"

namespace tictactoe::service {
namespace {

// Half of the owner's key is as unguessable as a token, and keeps index entries small.
std::string IndexPrefix(const Verifier& owner) { return owner.ToBytes().substr(0, 16); }

}  // namespace

// After the prefix comes the length of the label's key, which is never 0.
std::string StateIndex(const Verifier& owner, GameState state) {
  return IndexPrefix(owner) + '\0' + static_cast<char>(state);
}

std::string LabelIndex(const Verifier& owner, const std::string& key, const std::string& value) {
  return IndexPrefix(owner) + static_cast<char>(key.size()) + key + value;
}

std::vector<std::string> IndexesOf(const Game& game) {
  std::vector<std::string> indexes = {StateIndex(game.setup().owner, game.state())};
  for (const auto& [key, value] : game.settings().labels) {
    indexes.push_back(LabelIndex(game.setup().owner, key, value));
  }
  return indexes;
}

absl::StatusOr<int64_t> CopyGames(Database& from, Database& to) {
  int64_t copied = 0;
  for (GameId after;;) {
    ASSIGN_OR_RETURN(const std::vector<GamePtr> games, from.Dump(after, 256));
    if (games.empty()) return copied;
    std::vector<Change> changes;
    std::vector<GameId> ids;
    for (const GamePtr& game : games) {
      changes.push_back({.after = game});
      ids.push_back(game->id());
    }
    ASSIGN_OR_RETURN(const std::vector<bool> made, to.Commit(changes));
    ASSIGN_OR_RETURN(const std::vector<int> versions, to.Versions(ids));
    for (size_t i = 0; i < games.size(); ++i) {
      if (made[i]) {
        ++copied;
      } else if (versions[i] != games[i]->version()) {
        return absl::FailedPreconditionError("the destination holds another version of game " +
                                             ids[i].ToString() +
                                             ", or another game with its request id");
      }
    }
    after = ids.back();
  }
}

}  // namespace tictactoe::service
