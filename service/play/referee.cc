#include "service/play/referee.h"

#include <atomic>

namespace tictactoe::service {
namespace {

// Answers once: with the first newer version, or with the game as it was if none comes.
class NextVersion final : public Watcher {
 public:
  NextVersion(Hub& hub, GamePtr game, std::function<void(const GamePtr&)> done)
      : Watcher(game->id()), hub_(hub), game_(std::move(game)), done_(std::move(done)) {}

  void OnGame(const GamePtr& game) override {
    if (game->version() > game_->version()) Answer(game);
  }
  void OnEnd(const absl::Status& /*why*/) override { Answer(game_); }
  void OnAlarm() override { Answer(game_); }

 private:
  void Answer(const GamePtr& game) {
    if (answered_.exchange(true)) return;
    hub_.Remove(*this);
    done_(game);
  }

  Hub& hub_;
  const GamePtr game_;
  const std::function<void(const GamePtr&)> done_;
  std::atomic<bool> answered_ = false;
};

}  // namespace

Referee::Referee(Store& store, Hub& hub, WallClock now, absl::Duration retention,
                 std::function<void(const GameId&, const GamePtr&)> on_change)
    : store_(store),
      hub_(hub),
      now_(std::move(now)),
      retention_(retention),
      on_change_(std::move(on_change)) {}

void Referee::Create(const Settings& settings, const Owner& owner, const std::string& request_id,
                     Done<GamePtr> done) {
  const auto setup =
      std::make_shared<Setup>(Setup{NewGameId(), settings, owner.key(), request_id, {}});
  for (const Mark mark : kMarks) {
    const std::string pass = owner.Pass(setup->id, settings.seats[Index(mark)], mark);
    if (!pass.empty()) setup->passes[Index(mark)] = VerifierOf(setup->id, pass);
  }
  const auto game = std::make_shared<Game>(setup, now_());
  game->set_retention(retention_);

  store_.Commit(
      {Write::kInsert, game}, [=, this, done = std::move(done)](const absl::StatusOr<bool>& made) {
        if (made.value_or(false)) {
          Announce(game);
          return done(game);
        }
        // A repeat is answered even by a server that has no room for a new game.
        const bool may_be_repeat =
            made.ok() || (absl::IsResourceExhausted(made.status()) && !setup->request_id.empty());
        if (!may_be_repeat) return done(made.status());
        store_.Query<GamePtr>(
            [setup](Database& database) {
              return database.FindRequest(setup->owner, setup->request_id);
            },
            [=, this](const absl::StatusOr<GamePtr>& first) {
              if (!first.ok()) return done(first);
              if (*first == nullptr && !made.ok()) return done(made.status());
              // The game that held the request id has just been removed.
              if (*first == nullptr) return Create(setup->settings, owner, setup->request_id, done);
              if ((*first)->settings() == setup->settings) return done(first);
              done(Refuse(Reason::kRequestIdReused,
                          "This request_id made a game with other settings. Use a new one."));
            });
      });
}

void Referee::Run(const GameId& id, Command command, Done<GamePtr> done) {
  store_.Load(id, [this, command = std::move(command),
                   done = std::move(done)](absl::StatusOr<GamePtr> game) mutable {
    if (!game.ok()) return done(std::move(game));
    Decision decision = Decide(**game, command, now_());
    if (!decision.next) return done(decision.answer.ok() ? std::move(game) : decision.answer);

    decision.next->set_retention(retention_);
    const GamePtr next = std::make_shared<Game>(*std::move(decision.next));
    store_.Commit({Write::kUpdate, next},
                  [this, next, answer = decision.answer, command = std::move(command),
                   done = std::move(done)](const absl::StatusOr<bool>& made) mutable {
                    if (!made.ok()) return done(made.status());
                    // Each conflict is another's progress and a game is short, so this cannot go on
                    // for long.
                    if (!*made) return Run(next->id(), std::move(command), std::move(done));
                    Announce(next);
                    done(answer.ok() ? absl::StatusOr<GamePtr>(next) : answer);
                  });
  });
}

void Referee::Delete(const GameId& id, const Verifier& owner,
                     std::function<void(absl::Status)> done) {
  store_.Load(id, [=, this, done = std::move(done)](const absl::StatusOr<GamePtr>& game) {
    if (!game.ok()) return done(game.status());
    if ((*game)->setup().owner != owner) {
      return done(
          Refuse(Reason::kBadToken, "owner_token is not the one that this game was made with."));
    }
    Erase(*game, [=, this](const absl::StatusOr<bool>& erased) {
      if (erased.ok() && !*erased) return Delete(id, owner, done);
      done(erased.status());
    });
  });
}

void Referee::Erase(const GamePtr& game, Done<bool> done) {
  store_.Commit({Write::kErase, game},
                [this, game, done = std::move(done)](const absl::StatusOr<bool>& erased) {
                  if (erased.value_or(false)) {
                    hub_.Publish(game);  // The news of its last move may still be on its way.
                    hub_.End(game->id(), GameNotFound());
                    on_change_(game->id(), nullptr);
                  }
                  done(erased);
                });
}

void Referee::AwaitBot(const GamePtr& game, SteadyTime limit,
                       std::function<void(const GamePtr&)> done) {
  if (game->bot_to_move() == 0) return done(game);
  const auto waiter = std::make_shared<NextVersion>(hub_, game, std::move(done));
  if (const absl::Status added = hub_.Add(waiter); !added.ok()) return waiter->OnEnd(added);
  hub_.SetAlarm(*waiter, limit);
  store_.Load(game->id(), [this, waiter](const absl::StatusOr<GamePtr>& loaded) {
    if (loaded.ok()) return waiter->OnGame(hub_.Publish(*loaded));
    if (!absl::IsResourceExhausted(loaded.status())) waiter->OnEnd(loaded.status());
  });
}

void Referee::Announce(const GamePtr& game) {
  hub_.Publish(game);
  on_change_(game->id(), game);
}

}  // namespace tictactoe::service
