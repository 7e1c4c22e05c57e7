// The tournaments' feature, put together, and what it adds to a player and to a room.
#include "absl/strings/str_cat.h"
#include "service/app/feature.h"
#include "service/tournaments/tournament_rpcs.h"
#include "service/tournaments/views.h"

namespace tictactoe::service {
namespace {

constexpr int kTournamentsShown = 20;

// Adds those that `where` finds by `key` to a response's `tournaments`.
template <typename Response>
absl::Status ShowTournaments(const char* where, SqlConnection& sql, const GameId& key,
                             Response& out) {
  ASSIGN_OR_RETURN(const std::vector<TournamentHead> heads,
                   SelectHeads(sql, absl::StrCat(where, " ORDER BY created DESC LIMIT $2"),
                               {key.ToBytes(), kTournamentsShown}));
  for (const TournamentHead& head : heads) WriteHead(head, *out.add_tournaments());
  return absl::OkStatus();
}

absl::StatusOr<std::vector<TopicId>> TopicsOfEntries(SqlConnection& sql, const PlayerId& player) {
  ASSIGN_OR_RETURN(const std::vector<GameId> ids, FindEntries(sql, player));
  std::vector<TopicId> topics;
  for (const GameId& id : ids) topics.insert(topics.end(), {StandingsTopic(id), BoardsTopic(id)});
  return topics;
}

class Tournaments {
 public:
  explicit Tournaments(Core& core)
      : store_(core.store),
        director_({core.loops.Add(), core.store, core.notices, core.jobs, core.recorder, core.maker,
                   core.directory, core.options.new_id}),
        rpcs_(core, director_) {
    core.recorder.AddRiderSource(AddTournamentRiders);
    core.recorder.AddListener([&core](const Call& /*call*/, const Change& change) {
      if (EndsATournamentGame(change)) core.jobs.Hurry(kTournamentJob);
    });
    core.jobs.Add(kTournamentJob, std::bind_front(&Director::Run, &director_));
    core.directory.show_tournaments =
        std::bind_front(ShowTournaments<v1::WatchLobbyResponse>, "listed_in = $1");
    core.directory.parts.push_back(
        {.show = std::bind_front(
             ShowTournaments<v1::WatchPlayerResponse>,
             "id IN (SELECT tournament FROM entries WHERE player = $1 AND playing = 1)"),
         .topics = TopicsOfEntries,
         .erase = std::bind_front(&Tournaments::Erase, this)});
    core.api.AddService(rpcs_.Handlers());
  }

 private:
  Task<absl::Status> Erase(const Call& call, const PlayerId& player) {
    const auto find = [&player](SqlConnection& sql) { return FindEntries(sql, player); };
    CO_ASSIGN_OR_RETURN(const std::vector<GameId> ids, co_await store_.reads.SlowQuery(call, find));
    const Director::Edit erase = [&player](Tournament& tournament) {
      EraseEntrant(tournament, player);
      return absl::OkStatus();
    };
    for (const GameId& id : ids) {
      absl::Status status = co_await director_.Apply(call, id, erase);
      // Nobody can read a damaged one, and only its removal takes the id out of it.
      const auto remove = [&id](SqlConnection& sql) {
        return sql.Write({"DELETE FROM tournaments WHERE id = $1", {id.ToBytes()}}).status();
      };
      if (absl::IsDataLoss(status)) status = co_await store_.committer.Write(call, remove);
      if (!absl::IsNotFound(status)) CO_RETURN_IF_ERROR(status);
    }
    const auto forget = [&player](SqlConnection& sql) {
      return sql.Write({"DELETE FROM entries WHERE player = $1", {player.ToBytes()}}).status();
    };
    if (ids.empty()) co_return absl::OkStatus();
    co_return co_await store_.committer.Write(call, forget);
  }

  Store& store_;
  Director director_;
  TournamentRpcs rpcs_;
};

const RegisterFeature kTournaments({.schema = TournamentsSchema(),
                                    .attach = [](Core& core) { core.Make<Tournaments>(); }});

}  // namespace
}  // namespace tictactoe::service
