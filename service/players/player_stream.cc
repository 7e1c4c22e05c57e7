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

void WriteProfile(const Profile& profile, v1::Profile& out) {
  out.set_id(profile.id.ToString());
  out.set_name(profile.name);
  out.set_engine(profile.engine);
  WriteTime(profile.created, *out.mutable_create_time());
}

Task<absl::Status> PlayerStream::Run(std::string device) {
  device_ = std::move(device);
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.FindByDevice(call_, device_));
  player_ = profile.id;
  const PresenceKeeper::Stay stay(parts_.presence, Place{PresenceTopic(player_)});
  co_return co_await Follow();
}

Task<absl::Status> PlayerStream::Follow() {
  Notices::Reader changes(parts_.notices, PlayerTopic(player_), alarm_);
  bool stale = false;
  for (SteadyTime next_look = clock_.SteadyNow();;) {
    CO_RETURN_IF_ERROR(call_.CheckWanted(clock_));
    CO_ASSIGN_OR_RETURN(const bool news, changes.TakeNews());
    stale = stale || news;
    if (stale && clock_.SteadyNow() >= next_look) {
      const absl::Status sent = co_await SendState();
      // When every stream looks at once, the store's queue fills. Those it turns away can wait.
      stale = last_sent_ && absl::IsResourceExhausted(sent);
      if (!stale) CO_RETURN_IF_ERROR(sent);
      next_look = clock_.After(kRestBetweenLooks);
    } else if (clock_.SteadyNow() >= heartbeat_time_) {
      CO_RETURN_IF_ERROR(co_await SendHeartbeat());
    }
    const SteadyTime until = std::min(heartbeat_time_, stale ? next_look : kNever);
    co_await alarm_.Wait(until, call_.stop);
  }
}

Task<absl::Status> PlayerStream::SendState() {
  const auto look = [this](SqlConnection& sql) { return Look(sql); };
  CO_ASSIGN_OR_RETURN(Sight sight, co_await parts_.store.reads.SlowQuery(call_, look));
  // The token is checked last, so that it is shown nothing from after its signing out.
  CO_ASSIGN_OR_RETURN(const Profile profile, co_await parts_.accounts.FindByDevice(call_, device_));
  unfinished_ = std::move(sight.unfinished);
  newest_ = std::move(sight.newest);

  co_await parts_.notices.loop().Enter();
  std::string message = Encode(profile, std::move(sight.games));
  const size_t hash = std::hash<std::string>()(message);
  if (!last_sent_) CO_RETURN_IF_ERROR(co_await stream_.Begin());
  if (std::exchange(last_sent_, hash) == hash) co_return absl::OkStatus();
  co_return co_await Send(std::move(message));
}

// A game that has ended since the last look was unfinished then, or is new.
absl::StatusOr<PlayerStream::Sight> PlayerStream::Look(SqlConnection& sql) const {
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
    if (last_sent_ && !newest_.contains(key.id)) missing.insert(key.id);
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

std::string PlayerStream::Encode(const Profile& profile, std::vector<GamePtr> games) const {
  const auto rank = [this](const GamePtr& game) {
    return std::tuple(Awaits(*game, player_), game->update_time(), game->id());
  };
  std::ranges::sort(games, std::greater(), rank);
  v1::WatchPlayerResponse response;
  WriteProfile(profile, *response.mutable_profile());
  for (const GamePtr& game : games) {
    WriteGame(*game, *response.add_games());
    if (Awaits(*game, player_)) response.set_awaiting(response.awaiting() + 1);
  }
  return stream_.encoder()(response);
}

Task<absl::Status> PlayerStream::SendHeartbeat() {
  v1::WatchPlayerResponse response;
  WriteTime(clock_.Now(), *response.mutable_heartbeat()->mutable_server_time());
  return Send(stream_.encoder()(response));
}

Task<absl::Status> PlayerStream::Send(std::string message) {
  FairShare::Holding memory;
  parts_.unsent_bytes.Take(call_.party, memory, stream_.stopper, std::ssize(message));
  const Bytes bytes = std::make_shared<const std::string>(std::move(message));
  CO_RETURN_IF_ERROR(co_await stream_.Send(bytes));
  heartbeat_time_ = clock_.After(parts_.heartbeat_interval);
  co_return absl::OkStatus();
}

}  // namespace tictactoe::service
