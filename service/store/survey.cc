#include "service/store/survey.h"

namespace tictactoe::service {
namespace {

constexpr int kGamesPerStep = 256;

// Gives `visit` the readable games, a few at a time and in order of id. It says how many to count.
absl::StatusOr<Survey> VisitGames(
    Database& database,
    const std::function<absl::StatusOr<int64_t>(const std::vector<GamePtr>&)>& visit) {
  Survey survey;
  for (GameId after;;) {
    ASSIGN_OR_RETURN(const std::vector<GameId> ids, database.Ids(after, kGamesPerStep));
    if (ids.empty()) return survey;
    if (ids.back() <= after) return absl::DataLossError("the index of games is damaged");
    ASSIGN_OR_RETURN(const std::vector<absl::StatusOr<GamePtr>> loaded, database.Load(ids));
    std::vector<GamePtr> games;
    for (size_t i = 0; i < ids.size(); ++i) {
      if (loaded[i].ok()) games.push_back(*loaded[i]);
      if (absl::IsDataLoss(loaded[i].status())) survey.damaged.push_back(ids[i]);
      if (absl::IsUnavailable(loaded[i].status())) survey.newer.push_back(ids[i]);
    }
    ASSIGN_OR_RETURN(const int64_t counted, visit(games));
    survey.games += counted;
    after = ids.back();
  }
}

absl::StatusOr<int64_t> AddMissingGames(Database& database, const std::vector<GamePtr>& games) {
  std::vector<Change> changes;
  std::vector<GameId> ids;
  for (const GamePtr& game : games) {
    changes.push_back({.after = game});
    ids.push_back(game->id());
  }
  ASSIGN_OR_RETURN(const std::vector<bool> made, database.Commit(changes));
  ASSIGN_OR_RETURN(const std::vector<int> versions, database.Versions(ids));
  for (size_t i = 0; i < games.size(); ++i) {
    if (made[i] || versions[i] == games[i]->version()) continue;
    return absl::FailedPreconditionError("the destination holds another version of game " +
                                         ids[i].ToString() +
                                         ", or another game with its request id");
  }
  return std::ranges::count(made, true);
}

}  // namespace

absl::StatusOr<Survey> CheckGames(Database& database) {
  return VisitGames(database, [](const std::vector<GamePtr>& games) { return std::ssize(games); });
}

absl::StatusOr<Survey> CopyGames(Database& from, Database& to) {
  return VisitGames(from, std::bind_front(AddMissingGames, std::ref(to)));
}

}  // namespace tictactoe::service
