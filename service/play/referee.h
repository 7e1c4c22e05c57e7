// Runs commands: load, decide, commit, tell, answer. The rules themselves are all in Decide.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "service/game/decide.h"
#include "service/play/arrivals.h"
#include "service/play/heartbeat.h"
#include "service/play/secrets.h"
#include "service/store/encoding.h"
#include "service/store/store.h"
#include "service/watch/hub.h"

namespace tictactoe::service {

struct RefereeOptions {
  absl::Duration retention = absl::Hours(720);
  std::function<GameId()> new_id = NewGameId;
  uint32_t max_format = kNewestFormat;  // A new game leaves off whatever would need a later one.
};

// Each method can also fail as the store does, or because its caller has gone.
class Referee {
 public:
  // Hears of each change made here, once it is durable. It must not block.
  using Listener = std::function<void(const Change&)>;
  // Makes a command once its game is known, since the game says how its tokens are checked.
  using CommandMaker = absl::FunctionRef<Command(const Game&)>;
  // Sees a next version before its commit, which may yet fail.
  using Preview = absl::FunctionRef<void(const GamePtr&)>;

  // A command that has to wait for its game sleeps on `loop`.
  Referee(Loop& loop, Store& store, Hub& hub, Heartbeat& heartbeat, RefereeOptions options)
      : loop_(loop),
        store_(store),
        hub_(hub),
        heartbeat_(heartbeat),
        options_(std::move(options)) {}

  // Only before the first command.
  void AddListener(Listener listener) { listeners_.push_back(std::move(listener)); }

  // For a repeated `request_id`, gives the game made the first time, as it is now.
  Task<absl::StatusOr<GamePtr>> Create(const Call& call, const Settings& settings,
                                       const Owner& owner, const std::string& request_id);

  // Gives the game after the command, which is judged as of the call's arrival.
  Task<absl::StatusOr<GamePtr>> Run(const Call& call, const GameId& id, CommandMaker make_command,
                                    Preview preview = IgnorePreview);
  Task<absl::StatusOr<GamePtr>> Run(const Call& call, const GameId& id, const Command& command);

  // Makes the rematch of game `id`, or seats `token` in it if it has been made. Gives the rematch.
  Task<absl::StatusOr<GamePtr>> Rematch(const Call& call, const GameId& id,
                                        const std::string& token);

  // Refuses with BAD_TOKEN unless the game is `owner`'s, or the caller is an admin.
  Task<absl::Status> Delete(const Call& call, const GameId& id, const Verifier& owner);
  // Removes the game only if `game` is still its newest version, and gives whether it did.
  Task<absl::StatusOr<bool>> Erase(const Call& call, GamePtr game);

  // For a game that cannot be read. With an `owner`, it is removed only if it is theirs.
  Task<absl::StatusOr<bool>> EraseDamaged(const Call& call, const GameId& id,
                                          std::optional<Verifier> owner);
  // Stops a damaged game's clock and bots, and has it expire as if it had just been played.
  Task<absl::StatusOr<bool>> SetAside(const Call& call, const GameId& id);

  // If a bot is to move in `game`, gives the game once that turn is over, or as it is at `limit`.
  Task<GamePtr> AwaitBot(const Call& call, GamePtr game, SteadyTime limit);

 private:
  // A conflict or two is another's progress. More is a row that someone has locked.
  static constexpr int kPromptAttempts = 3;

  static void IgnorePreview(const GamePtr& /*game*/) {}

  struct Attempts {
    int failed = 0;
    SteadyTime give_up = kNever;
  };

  // Waits, longer each time, before another attempt. Fails once the caller is about to give up.
  Task<absl::Status> Pause(const Call& call, Attempts& attempts);
  // The outages that Decide must know of to judge a command of this call.
  Task<absl::StatusOr<std::vector<Outage>>> OutagesFor(const Call& call, const Game& game);
  Game NewGame(const Call& call, const Settings& settings, const Owner& owner,
               const std::string& request_id) const;
  // `before` is null for a new game, and `after` is nothing for a removal.
  Change NewChange(const Call& call, GamePtr before, std::optional<Game>&& after) const;
  // Tells the watchers and the listeners of a change that is durable.
  void Announce(const Change& change);

  Loop& loop_;
  Store& store_;
  Hub& hub_;
  Heartbeat& heartbeat_;
  const RefereeOptions options_;
  std::vector<Listener> listeners_;
  Arrivals arrivals_;
};

}  // namespace tictactoe::service
