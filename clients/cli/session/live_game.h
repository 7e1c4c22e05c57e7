// The one model of a game that both modes show: its latest version, this user's seats, and all that
// they can ask for. Nothing here blocks, so a view stays alive while the server is away.
#pragma once

#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "clients/cli/secrets/seats.h"
#include "clients/cli/session/connection.h"
#include "clients/cli/session/inbox.h"
#include "clients/cli/session/messages.h"
#include "clients/cli/session/server_clock.h"
#include "clients/cli/text/style.h"
#include "clients/cli/ugi/engine_player.h"

namespace tictactoe::cli {

// Told of each change, always on the thread that calls the LiveGame.
class GameView {
 public:
  virtual ~GameView() = default;
  virtual void OnVersion(bool board_changed) = 0;
  virtual void OnOffer(const v1::Offer& offer) = 0;
  virtual void OnHint(const v1::AnalyzePositionResponse& hint) = 0;
  virtual void OnPresence() {}
  // A sentence that is safe to print: an event, or why something was refused.
  virtual void OnRemark(const std::string& remark) = 0;
};

class LiveGame {
 public:
  // `engine` plays `seats.engine_mark`, and is null if there is none.
  LiveGame(Connection& connection, Seats seats, EnginePlayer* engine, GameView& view);
  ~LiveGame();

  // Tells the view of the game as it is, and begins to follow it.
  void Start();
  // Handles one thing that has happened. If there is none, returns false: then wait until one of
  // the descriptors is readable, but with an engine for no more than a moment.
  bool Advance();
  std::vector<int> descriptors() const;

  const Seats& seats() const { return seats_; }
  const v1::Game& game() const { return seats_.game; }
  // The latest that the watch has brought, which may be older than the game.
  const v1::Event& latest_event() const { return latest_event_; }
  bool finished() const { return IsFinished(game()); }
  absl::Time now() const { return clock_.Now(); }
  // Once this is not OK, the game cannot be followed any further.
  const absl::Status& failure() const { return failure_; }
  // Whether the result of the last request has yet to be shown. Make no other until it has.
  bool busy() const { return calling_ || game().version() < awaited_version_; }

  bool seated() const { return !seats_.tokens.empty(); }
  // Whether that seat's moves come from the keyboard.
  bool IsTyped(v1::Mark mark) const;
  bool my_turn() const { return IsTyped(game().turn()); }
  bool shared_keyboard() const { return IsTyped(v1::MARK_X) && IsTyped(v1::MARK_O); }
  // Whether a bot has a seat, or this user's engine.
  bool has_program() const { return HasBot(game()) || engine_ != nullptr; }
  bool offer_is_to_me() const {
    return game().has_offer() && IsTyped(Other(game().offer().mark()));
  }
  // Whether the offer came too lately for a person to have read it.
  bool offer_is_unseen() const { return absl::Now() - offer_shown_at_ < kTimeToSee; }
  // The seat for which the keyboard speaks: of two, the one that is to move. Needs seated().
  v1::Mark my_mark() const;
  bool May(bool (v1::Allow::*what)() const) const;
  bool MayUndo() const;
  // Nothing unless two people are playing, each at their own board, and the server has said.
  std::optional<bool> IsPresent(v1::Mark mark) const;
  // How long until the win can be claimed, or zero once it can. Nothing unless the opponent is
  // away.
  std::optional<absl::Duration> TimeToClaim() const;

  // Each needs seated(). A refusal that the player can recover from comes back as a remark.
  void Play(Move move);
  void Resign();
  void Abort();
  void Claim();
  void OfferDraw();
  void Undo();
  void Answer(bool accept);
  void AskForHint();

  // After a rated game: has a remark say what it did to this player's rating.
  void TellRatingChange();
  // After the game: looks out for someone making the rematch.
  void AwaitRematch();
  bool rematch_made() const { return rematch_made_.has_value(); }
  // Asks for the rematch or, for a watcher, follows it.
  void Rematch();
  // The seats in the rematch, once they are taken.
  const std::optional<Seats>& rematch() const { return rematch_; }

 private:
  using Reply = absl::StatusOr<v1::Game>;

  template <typename Work, typename Sequel>
  void Call(const Work& work, const Sequel& sequel);
  template <typename Request>
  Request RequestFrom(v1::Mark mark) const;

  void Watch(const std::string& id, int from_version);
  void Receive(const v1::WatchGameResponse& version);
  void ReceiveRematch(const v1::Game& rematch, const v1::Event& event);
  void Show(const v1::Game& newer, bool board_changed = true);
  void SetClock();
  void RecoverFrom(const absl::Status& end_of_watch);
  bool AdvanceEngine();
  void Offer(v1::Mark mark, v1::OfferKind kind);
  void AnswerOffer(bool accept);
  void ShowReply(const Reply& reply);
  void AwaitEvent(const Reply& reply);
  void CatchUpAfter(const absl::Status& refusal);
  void Report(const absl::Status& refusal);

  Connection& connection_;
  Seats seats_;
  EnginePlayer* const engine_;
  GameView& view_;
  ServerClock clock_;
  absl::Status failure_;
  int watched_version_ = 0;  // The last whose event has been told.
  v1::Event latest_event_;
  std::optional<v1::Presence> presence_;
  std::optional<v1::Offer> watched_offer_;  // As it stood at that version.
  absl::Time offer_shown_at_ = absl::InfinitePast();
  int awaited_version_ = 0;
  bool calling_ = false;
  std::optional<v1::Game> rematch_made_;
  std::optional<v1::Game> called_off_;  // The latest rematch that ended before it began.
  std::optional<Seats> rematch_;
  Connection::Listener earlier_listener_;
  Inbox inbox_;
  std::jthread watch_;  // The threads come last, so that they end first.
  std::jthread call_;
  std::jthread rating_call_;
};

}  // namespace tictactoe::cli
