#include "clients/cli/screen/game_screen.h"

#include <deque>

#include "absl/strings/str_cat.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/screen/game_page.h"
#include "clients/cli/screen/key_gate.h"
#include "clients/cli/screen/page.h"
#include "clients/cli/screen/panels.h"
#include "clients/cli/screen/review_page.h"
#include "clients/cli/signals.h"
#include "clients/cli/text/next_commands.h"

namespace tictactoe::cli {
namespace {

// A program that answers sooner has kept nobody waiting, and a bell at each move would only annoy.
constexpr absl::Duration kWaitWorthABell = absl::Seconds(3);
// A request that takes longer no longer holds up the keys.
constexpr absl::Duration kLongestTypeAhead = absl::Seconds(2);

constexpr absl::Duration kTimeToSeeAResult = absl::Seconds(4);

class GameScreen : public GameView {
 public:
  GameScreen(Terminal& terminal, Connection& connection, const Flags& flags, const Seats& seats,
             EnginePlayer* engine)
      : terminal_(terminal),
        connection_(connection),
        flags_(flags),
        live_(connection, seats, engine, *this) {}

  const LiveGame& live() const { return live_; }

  void Run() {
    live_.Start();
    while (live_.failure().ok() && !leaving_ && !live_.rematch() && absl::Now() < leave_at_) {
      if (live_.Advance() || FollowKey()) continue;
      Draw();
      const Key key = terminal_.ReadKey(live_.descriptors());
      if (key != kNoKey) keys_.push_back({key, absl::Now()});
    }
  }

 private:
  void OnVersion(bool board_changed) override {
    const bool first = !std::exchange(begun_, true);
    const bool was_my_turn = std::exchange(my_turn_, live_.my_turn());
    if (was_my_turn || first) waiting_since_ = absl::Now();
    if (my_turn_ && !was_my_turn && !first) RingForTurn();
    if (!board_changed) return;

    state_.cursor.Enter(RecordOf(live_.game()).position);
    state_.remark.clear();
    if (!live_.finished()) return;
    state_.confirming = kNoKey;
    SetFarewell("");
    live_.AwaitRematch();
    if (!first) live_.TellRatingChange();
    // The next game's clock may be running already.
    if (!first && live_.seated() && !live_.game().tournament_id().empty())
      leave_at_ = absl::Now() + kTimeToSeeAResult;
  }

  void RingForTurn() {
    if (!live_.has_program() || absl::Now() - waiting_since_ >= kWaitWorthABell) terminal_.Bell();
  }

  void OnOffer(const v1::Offer& /*offer*/) override {
    state_.remark.clear();
    if (state_.confirming == 'd') state_.confirming = kNoKey;  // It would now accept one.
    if (live_.offer_is_to_me() && !live_.shared_keyboard()) terminal_.Bell();
  }

  void OnHint(const v1::AnalyzePositionResponse& hint) override {
    state_.cursor.MoveTo(FromProto(hint.best_move()));
    state_.remark = BestMove(hint);
  }

  void OnRemark(const std::string& remark) override { state_.remark = remark; }

  void Draw() {
    state_.connection_lost = connection_.lost();
    terminal_.Begin();
    if (reviewing_) {
      review_->Draw(terminal_);
    } else {
      DrawGamePage(terminal_, flags_, live_, state_);
    }
    const v1::Game& game = live_.game();
    terminal_.NamePage(absl::StrCat(game.id(), game.state(), state_.helping, reviewing_));
    terminal_.Show();
    gate_.NoteDrawn(Question(), game.next_move_number());
  }

  // Changes whenever a letter comes to mean something else.
  std::string Question() const {
    const int offer = live_.offer_is_to_me() ? live_.game().offer().version() : 0;
    return absl::StrCat(live_.game().state(), " ", state_.confirming, " ", offer);
  }

  // Keys wait for the request before them, so that fast typing means what it would if slow.
  bool FollowKey() {
    if (!live_.busy()) idle_at_ = absl::Now();
    const bool held_up =
        live_.busy() && !connection_.lost() && absl::Now() - idle_at_ < kLongestTypeAhead;
    if (keys_.empty() || held_up) return false;
    const TimedKey typed = keys_.front();
    keys_.pop_front();
    Draw();  // The gate must know of all that has changed.
    const bool only_looks = state_.helping || reviewing_;
    if (only_looks || gate_.Admits(typed, state_.confirming != kNoKey)) Press(typed.key);
    return true;
  }

  void Press(Key key) {
    if (state_.helping) {
      state_.helping = false;
    } else if (reviewing_) {
      reviewing_ = !IsBack(key);
      review_->Press(AsDirection(key));
    } else if (state_.confirming != kNoKey) {
      Confirm(std::exchange(state_.confirming, kNoKey), key == 'y' || key == 'Y');
    } else if (key == 'q') {
      leaving_ = true;
    } else if (key == '?') {
      state_.helping = true;
    } else if (live_.finished()) {
      PressAfterGame(key);
    } else if (live_.seated()) {
      PressInGame(key);
    }
  }

  void PressAfterGame(Key key) {
    if (key == 'r' && IsFree()) live_.Rematch();
    if (key != 'v' || RecordOf(live_.game()).moves.empty()) return;
    if (!review_) review_.emplace(connection_, live_.game());
    reviewing_ = true;
  }

  void PressInGame(Key key) {
    // At the prompt, a space may stand between the board and the cell.
    if (key == ' ' && !state_.cursor.typed().empty()) return;
    key = AsDirection(key);
    if (live_.my_turn() && state_.cursor.Press(key)) return;
    const bool playing = live_.game().state() == v1::GAME_STATE_IN_PROGRESS;
    if (key >= kItem || key == kEnter) {
      if (playing) Play(key);
    } else if ((key == 'r' && playing) || (key == 'a' && live_.May(&v1::Allow::abort)) ||
               (key == 'd' && live_.May(&v1::Allow::draw))) {
      state_.confirming = key;
    } else if ((key == 'y' || key == 'n') && live_.offer_is_to_me()) {
      if (IsFree()) live_.Answer(key == 'y');
    } else if (key == 'c' && live_.TimeToClaim() == absl::ZeroDuration()) {
      if (IsFree()) live_.Claim();
    } else if (key == 'u' && playing) {
      if (IsFree()) live_.Undo();
    } else if (key == 'd' && playing) {
      if (IsFree()) live_.OfferDraw();
    } else if (key == 'i' && live_.my_turn() && OffersHints(live_)) {
      if (IsFree()) live_.AskForHint();
    }
  }

  // `key` is Enter or a click. The page says already what is wrong with an illegal choice.
  void Play(Key key) {
    if (!live_.my_turn()) {
      state_.remark = "It is not your turn.";
      return;
    }
    Cursor& cursor = state_.cursor;
    if (key != kEnter) cursor.MoveTo(MoveOf(key));
    const std::optional<Move> move = cursor.choice();
    if (!move) return;
    cursor.MoveTo(*move);
    if (!cursor.position().Check(*move) && IsFree()) live_.Play(*move);
  }

  void Confirm(Key action, bool yes) {
    if (!yes || !IsFree()) return;
    if (action == 'r') live_.Resign();
    if (action == 'a') live_.Abort();
    if (action == 'd') live_.OfferDraw();
  }

  // Whether a request can be made. If not, says why.
  bool IsFree() {
    state_.remark = live_.busy() ? "The server has yet to answer your last request." : "";
    return !live_.busy();
  }

  Terminal& terminal_;
  Connection& connection_;
  const Flags& flags_;
  GamePageState state_;
  std::deque<TimedKey> keys_;
  KeyGate gate_;
  bool begun_ = false;
  bool my_turn_ = false;
  bool leaving_ = false;
  bool reviewing_ = false;
  absl::Time waiting_since_;
  absl::Time leave_at_ = absl::InfiniteFuture();
  absl::Time idle_at_ = absl::Now();
  LiveGame live_;
  std::optional<ReviewPage> review_;  // Kept once made, so that its verdicts are asked for once.
};

}  // namespace

absl::Status PlayOnScreen(Terminal& terminal, Connection& connection, const Flags& flags,
                          Seats& seats, EnginePlayer* engine) {
  while (true) {
    SetFarewell(HowToResume(flags, seats));
    GameScreen screen(terminal, connection, flags, seats, engine);
    screen.Run();
    SetFarewell("");
    const LiveGame& live = screen.live();
    seats = live.rematch().value_or(live.seats());
    if (!live.rematch()) return live.failure();
  }
}

}  // namespace tictactoe::cli
