#include "service/players/player_stream.h"

#include "service/api/convert.h"
#include "service/players/seats.h"

namespace tictactoe::service {
namespace {

constexpr int kGamesShown = 100;
// Each look reads all the player's games, so changes that come quickly share one.
constexpr absl::Duration kRestBetweenLooks = absl::Milliseconds(200);

bool Awaits(const Game& game, const PlayerId& player) {
  const std::optional<Mark> mark = SeatOfPlayer(game, player);
  if (!mark) return false;
  if (game.state() == GameState::kWaiting) return game.IsOpen(*mark);
  return game.state() == GameState::kInProgress && game.position().turn() == *mark;
}

}  // namespace

Task<absl::Status> PlayerStream::Run(std::string device) {
  device_ = std::move(device);
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.FindByDevice(call_, device_));
  player_ = profile.id;
  const PresenceKeeper::Stay stay(parts_.presence, Place{PresenceTopic(player_)});
  co_return co_await Follow();
}

Task<absl::Status> PlayerStream::Follow() {
  const Clock& clock = stream_.clock();
  Notices::Reader changes(parts_.stream.notices, PlayerTopic(player_), stream_.alarm());
  bool stale = false;
  for (SteadyTime next_look = clock.SteadyNow();;) {
    CO_ASSIGN_OR_RETURN(const bool news, changes.TakeNews());
    stale = stale || news;
    if (stale && clock.SteadyNow() >= next_look) {
      const absl::Status sent = co_await SendState();
      // When every stream looks at once, the store's queue fills. Those it turns away can wait.
      stale = stream_.has_begun() && absl::IsResourceExhausted(sent);
      if (!stale) CO_RETURN_IF_ERROR(sent);
      next_look = clock.After(kRestBetweenLooks);
    }
    CO_RETURN_IF_ERROR(co_await stream_.Rest(stale ? next_look : kNever));
  }
}

Task<absl::Status> PlayerStream::SendState() {
  CO_ASSIGN_OR_RETURN(EncodedState state, co_await ReadState());
  co_return co_await stream_.Offer(std::move(state));
}

Task<absl::StatusOr<EncodedState>> PlayerStream::ReadState() {
  v1::WatchPlayerResponse response;
  const auto look = [&](SqlConnection& sql) { return Look(sql, response); };
  CO_ASSIGN_OR_RETURN(Sight sight, co_await parts_.store.reads.SlowQuery(call_, look));
  // The token is checked last, so that it is shown nothing from after its signing out.
  CO_RETURN_IF_ERROR((co_await parts_.accounts.FindByDevice(call_, device_)).status());
  unfinished_ = std::move(sight.unfinished);
  newest_ = std::move(sight.newest);
  co_await parts_.stream.notices.loop().Enter();
  WriteGames(std::move(sight.games), response);
  co_return EncodedState(response, stream_.encoder());
}

// The games are read last, so that a seek which is shown as paired has its game beside it.
absl::StatusOr<PlayerStream::Sight> PlayerStream::Look(SqlConnection& sql,
                                                       v1::WatchPlayerResponse& response) const {
  ASSIGN_OR_RETURN(Profiles profiles, parts_.directory.FindProfiles(sql, {&player_, 1}));
  *response.mutable_profile() = std::move(profiles[player_]);
  for (const Directory::Part& part : parts_.directory.parts) {
    if (part.show) RETURN_IF_ERROR(part.show(sql, player_, response));
  }
  return LookAtGames(sql);
}

// A game that has ended since the last look was unfinished then, or is new.
absl::StatusOr<PlayerStream::Sight> PlayerStream::LookAtGames(SqlConnection& sql) const {
  const Verifier whose = Verifier::OfPlayer(player_);
  const Retention& retention = parts_.store.retention();
  const ListQuery query = {
      .owner = whose, .states = {GameState::kWaiting, GameState::kInProgress}, .size = kGamesShown};
  ASSIGN_OR_RETURN(const std::vector<ListKey> keys,
                   ListKeys(sql, whose, std::nullopt, kGamesShown / 4));
  ASSIGN_OR_RETURN(Page page, ListPage(sql, query, retention));

  Sight sight = {.games = std::move(page.games)};
  std::set<GameId> missing = unfinished_;
  for (const ListKey& key : keys) {
    sight.newest.insert(key.id);
    if (stream_.has_begun() && !newest_.contains(key.id)) missing.insert(key.id);
  }
  for (const GamePtr& game : sight.games) {
    sight.unfinished.insert(game->id());
    missing.erase(game->id());
  }
  const std::vector<GameId> ids(missing.begin(), missing.end());
  ASSIGN_OR_RETURN(const auto loaded, LoadGames(sql, ids, retention));
  for (const absl::StatusOr<GamePtr>& game : loaded) {
    if (!game.ok() || (*game)->state() != GameState::kFinished) continue;
    // An old game can come to be among the newest, when another is deleted.
    const bool ended_lately = (*game)->update_time() >= call_.arrival - Outage::kGreatestSkew;
    if (ended_lately || unfinished_.contains((*game)->id())) sight.games.push_back(*game);
  }
  return sight;
}

void PlayerStream::WriteGames(std::vector<GamePtr> games, v1::WatchPlayerResponse& response) const {
  const auto rank = [this](const GamePtr& game) {
    return std::tuple(Awaits(*game, player_), game->update_time(), game->id());
  };
  std::ranges::sort(games, std::greater(), rank);
  for (const GamePtr& game : games) {
    WriteGame(*game, *response.add_games());
    if (Awaits(*game, player_)) response.set_awaiting(response.awaiting() + 1);
  }
}

}  // namespace tictactoe::service
