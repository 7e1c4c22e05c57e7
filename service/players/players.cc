// The players' feature, put together.
#include "service/app/feature.h"
#include "service/players/chores.h"
#include "service/players/player_rpcs.h"
#include "service/players/seats.h"

namespace tictactoe::service {
namespace {

// Null if Web Push is off. Browsers offer it only to a page that came by https.
std::unique_ptr<Pusher> NewPusher(Core& core) {
  const std::string& public_url = core.options.games.public_url;
  PushHosts hosts = PushHostsFlag();
  if (!public_url.starts_with("https://") || hosts.empty()) return nullptr;
  const Pusher::Parts parts = {core.loops.Add(), core.store, core.jobs, core.presence,
                               core.metrics};
  return std::make_unique<Pusher>(parts, std::move(hosts), public_url);
}

struct Players {
  explicit Players(Core& core)
      : accounts(core.loops.clock(), core.store, core.notices, core.directory),
        codes(core.store, accounts, core.options.new_id),
        chores({core.store, core.notices, core.recorder, core.referee, core.remover, core.outages,
                core.upkeep, accounts, core.directory}),
        pusher(NewPusher(core)),
        rpcs({.accounts = accounts,
              .codes = codes,
              .pusher = pusher.get(),
              .directory = core.directory,
              .stream = {core.store, accounts, core.presence, core.directory, core.states.parts()},
              .new_id = core.options.new_id,
              .public_url = core.options.games.public_url}) {
    core.roster.SetLookup(std::bind_front(&Accounts::Identify, &accounts));
    core.directory.find_players = FindPlayers;
    core.directory.player_is_there = PlayerIsThere;
    core.recorder.AddRiderSource(AddPlayerRiders);
    if (pusher) core.recorder.AddRiderSource(Pusher::AddRiders);
    core.jobs.Add(kPlayerJob, std::bind_front(&Chores::Run, &chores));
    core.api.AddService(rpcs.Handlers());
    core.metrics.NewGauge("player_streams", "Open WatchPlayer calls: one for each tab or terminal.",
                          {}, [this] { return static_cast<double>(rpcs.open_streams()); });
  }

  Accounts accounts;
  LinkCodes codes;
  Chores chores;
  std::unique_ptr<Pusher> pusher;
  PlayerRpcs rpcs;
};

const RegisterFeature kPlayers({.schema = PlayersSchema(),
                                .attach = [](Core& core) { core.Make<Players>(); }});

}  // namespace
}  // namespace tictactoe::service
