#include "clients/cli/session/live_game.h"

#include "absl/strings/str_cat.h"
#include "clients/cli/commands/records.h"
#include "clients/cli/commands/review.h"
#include "clients/cli/session/lobby.h"
#include "clients/cli/text/failures.h"
#include "clients/cli/text/words.h"
#include "proto/glue/status_macros.h"

namespace tictactoe::cli {
namespace {

template <typename Response>
absl::StatusOr<v1::Game> GameIn(const absl::StatusOr<Response>& response) {
  RETURN_IF_ERROR(response.status());
  return response->game();
}

absl::StatusOr<v1::GetGameResponse> GetWithTime(client::Client& client, const std::string& id) {
  v1::GetGameRequest request;
  request.set_game_id(id);
  return client.GetGame(request);
}

}  // namespace

LiveGame::LiveGame(Connection& connection, Seats seats, EnginePlayer* engine, GameView& view)
    : connection_(connection), seats_(std::move(seats)), engine_(engine), view_(view) {
  earlier_listener_ = connection_.Listen([this](bool lost) {
    inbox_.Post([this, lost] { view_.OnRemark(DescribeConnection(lost)); });
  });
}

LiveGame::~LiveGame() {
  watch_.request_stop();
  call_ = {};
  watch_ = {};
  connection_.Listen(std::move(earlier_listener_));
}

// Runs `work` with a client on another thread, and then `sequel` with its result on this one. It
// cancels any call before it, whose sequel is then not run.
template <typename Work, typename Sequel>
void LiveGame::Call(const Work& work, const Sequel& sequel) {
  calling_ = true;
  call_ = std::jthread([this, work, sequel](const std::stop_token& stop) {
    client::Client client = connection_.client().StoppedBy(stop);
    inbox_.Post([this, stop, sequel, result = work(client)] {
      if (stop.stop_requested()) return;
      calling_ = false;
      sequel(result);
    });
  });
}

template <typename Request>
Request LiveGame::RequestFrom(v1::Mark mark) const {
  Request request;
  request.set_game_id(game().id());
  request.set_seat_token(seats_.tokens.at(mark));
  return request;
}

void LiveGame::Start() {
  view_.OnVersion(/*board_changed=*/true);
  if (!seats_.notice.empty()) view_.OnRemark(seats_.notice);
  if (finished()) return;
  if (game().has_offer()) view_.OnOffer(game().offer());
  Watch(game().id(), game().version());
  if (game().has_time_control()) SetClock();
}

bool LiveGame::Advance() { return inbox_.RunOne() || AdvanceEngine(); }

std::vector<int> LiveGame::descriptors() const {
  std::vector<int> all =
      engine_ != nullptr && !busy() ? engine_->descriptors() : std::vector<int>();
  all.push_back(inbox_.descriptor());
  return all;
}

bool LiveGame::IsTyped(v1::Mark mark) const {
  return seats_.tokens.contains(mark) && mark != seats_.engine_mark;
}

v1::Mark LiveGame::my_mark() const {
  if (my_turn()) return game().turn();
  if (IsTyped(v1::MARK_O) && !IsTyped(v1::MARK_X)) return v1::MARK_O;
  return seats_.tokens.begin()->first;
}

bool LiveGame::May(bool (v1::Allow::*what)() const) const {
  return seated() && (PlayerOf(game(), my_mark()).may().*what)();
}

bool LiveGame::MayUndo() const {
  if (shared_keyboard()) return PlayerOf(game(), Other(my_mark())).may().takeback();
  return May(&v1::Allow::takeback);
}

std::optional<bool> LiveGame::IsPresent(v1::Mark mark) const {
  if (!presence_ || game().state() != v1::GAME_STATE_IN_PROGRESS) return std::nullopt;
  return mark == v1::MARK_X ? presence_->x() : presence_->o();
}

std::optional<absl::Duration> LiveGame::TimeToClaim() const {
  if (!presence_ || !presence_->has_claim_time() || !May(&v1::Allow::claim)) return std::nullopt;
  return std::max(Moment(presence_->claim_time()) - now(), absl::ZeroDuration());
}

void LiveGame::Watch(const std::string& id, int from_version) {
  v1::WatchGameRequest request;
  request.set_game_id(id);
  request.set_from_version(from_version);
  request.set_wait_for_game(id != game().id());
  if (id == game().id() && seats_.tokens.size() < 2) {
    if (seated()) request.set_seat_token(seats_.tokens.begin()->second);
    request.set_presence(!HasBot(game()));
  }
  watched_version_ = game().version();
  watched_offer_ = game().has_offer() ? std::optional(game().offer()) : std::nullopt;
  awaited_version_ = 0;
  watch_ = std::jthread([this, request](const std::stop_token& stop) {
    const auto on_version = [this](const v1::WatchGameResponse& version) {
      inbox_.Post([this, version] { Receive(version); });
    };
    const absl::Status end = connection_.client().WatchGame(request, on_version, stop);
    if (!end.ok() && !stop.stop_requested()) inbox_.Post([this, end] { RecoverFrom(end); });
  });
}

void LiveGame::Receive(const v1::WatchGameResponse& version) {
  if (version.has_presence()) {
    presence_ = version.presence();
    view_.OnPresence();
    return;
  }
  const v1::Game& newer = version.game();
  const v1::Event& event = version.event();
  if (newer.id() != game().id()) {
    ReceiveRematch(newer, event);
    return;
  }
  if (newer.version() <= watched_version_) return;
  watched_version_ = newer.version();
  latest_event_ = event;
  const std::optional<v1::Offer> lapsed = event.has_moved() ? watched_offer_ : std::nullopt;
  watched_offer_ = newer.has_offer() ? std::optional(newer.offer()) : std::nullopt;
  const bool board_stays = event.has_offered() || event.has_declined() || event.has_time_added();
  Show(newer, /*board_changed=*/!board_stays);
  if (event.has_offered()) {
    offer_shown_at_ = absl::Now();
    const bool granted_at_once =
        shared_keyboard() && event.offered().kind() == v1::OFFER_KIND_TAKEBACK;
    if (!granted_at_once) view_.OnOffer(newer.offer());
  } else if (board_stays || event.has_taken_back()) {
    view_.OnRemark(DescribeEvent(newer, event));
  } else if (lapsed && !finished()) {
    const char* kind = lapsed->kind() == v1::OFFER_KIND_DRAW ? "draw" : "takeback";
    view_.OnRemark(absl::StrCat(Who(newer, event.moved().mark()), " moved, so the ", kind,
                                " offer has lapsed."));
  }
}

void LiveGame::ReceiveRematch(const v1::Game& rematch, const v1::Event& event) {
  rematch_made_ = rematch;
  if (event.has_created() && seated() && !busy()) view_.OnRemark("Your opponent wants a rematch.");
  if (!IsFinished(rematch) || !HasOpenSeat(rematch)) return;
  view_.OnRemark("The rematch was called off before it began. It can be asked for again.");
  rematch_made_.reset();
  called_off_ = rematch;
  Watch(rematch.rematch_id(), 1);
}

void LiveGame::Show(const v1::Game& newer, bool board_changed) {
  if (newer.version() <= game().version()) return;
  seats_.game = newer;
  if (finished()) {  // No answer can change it now.
    call_.request_stop();
    calling_ = false;
  }
  view_.OnVersion(board_changed);
  if (finished()) AdvanceEngine();
}

void LiveGame::SetClock() {
  Call([id = game().id()](client::Client& client) { return GetWithTime(client, id); },
       [this](const absl::StatusOr<v1::GetGameResponse>& answer) {
         failure_.Update(answer.status());
         if (answer.ok()) clock_.Set(*answer);
       });
}

void LiveGame::RecoverFrom(const absl::Status& end_of_watch) {
  if (finished()) return;  // It was only looking out for a rematch.
  if (client::ReasonOf(end_of_watch) != "VERSION_AHEAD") {
    failure_.Update(end_of_watch);
    return;
  }
  Call([id = game().id()](client::Client& client) { return GetWithTime(client, id); },
       [this](const absl::StatusOr<v1::GetGameResponse>& answer) {
         failure_.Update(answer.status());
         if (!answer.ok()) return;
         clock_.Set(*answer);
         seats_.game.set_version(0);
         view_.OnRemark(
             "The server has gone back to an earlier state. This is the game as it is now.");
         Show(answer->game());
         Watch(game().id(), game().version());
       });
}

// An engine's seat answers offers as the server's bots do: it grants a takeback and declines a
// draw.
bool LiveGame::AdvanceEngine() {
  if (engine_ == nullptr || busy() || !failure_.ok()) return false;
  if (game().has_offer() && game().offer().mark() != seats_.engine_mark) {
    AnswerOffer(game().offer().kind() == v1::OFFER_KIND_TAKEBACK);
    return true;
  }
  const auto move = engine_->Advance(game(), seats_.engine_mark, now());
  failure_.Update(move.status());
  if (!move.ok()) return true;
  if (*move) Play(**move);
  return move->has_value();
}

void LiveGame::Play(Move move) {
  auto request = RequestFrom<v1::MakeMoveRequest>(game().turn());
  *request.mutable_move() = ToProto(move);
  request.set_move_number(game().next_move_number());
  Call([request](client::Client& client) { return GameIn(client.MakeMove(request)); },
       std::bind_front(&LiveGame::ShowReply, this));
}

void LiveGame::Resign() {
  const auto request = RequestFrom<v1::ResignGameRequest>(my_mark());
  Call([request](client::Client& client) { return GameIn(client.ResignGame(request)); },
       std::bind_front(&LiveGame::ShowReply, this));
}

void LiveGame::Abort() {
  if (!game().allow().abort()) {
    view_.OnRemark("This game was made without aborts.");
    return;
  }
  const auto request = RequestFrom<v1::AbortGameRequest>(my_mark());
  Call([request](client::Client& client) { return GameIn(client.AbortGame(request)); },
       std::bind_front(&LiveGame::ShowReply, this));
}

void LiveGame::Claim() {
  if (!game().allow().claim()) {
    view_.OnRemark("This game was made without claims.");
    return;
  }
  const auto request = RequestFrom<v1::ClaimWinRequest>(my_mark());
  Call([request](client::Client& client) { return GameIn(client.ClaimWin(request)); },
       std::bind_front(&LiveGame::ShowReply, this));
}

void LiveGame::OfferDraw() {
  if (game().allow().draw()) {
    Offer(my_mark(), v1::OFFER_KIND_DRAW);
  } else {
    view_.OnRemark("This game was made without draw offers.");
  }
}

// With two at this keyboard, it is the last move that goes.
void LiveGame::Undo() {
  if (game().allow().takeback()) {
    Offer(shared_keyboard() ? Other(my_mark()) : my_mark(), v1::OFFER_KIND_TAKEBACK);
  } else {
    view_.OnRemark("This game was made without takebacks.");
  }
}

void LiveGame::Offer(v1::Mark mark, v1::OfferKind kind) {
  auto request = RequestFrom<v1::MakeOfferRequest>(mark);
  request.set_kind(kind);
  request.set_move_number(game().next_move_number());
  // With two at this keyboard, nobody need be asked for a takeback.
  std::optional<v1::AnswerOfferRequest> consent;
  if (shared_keyboard() && kind == v1::OFFER_KIND_TAKEBACK) {
    consent = RequestFrom<v1::AnswerOfferRequest>(Other(mark));
    consent->set_accept(true);
  }
  const auto offer = [request, consent](client::Client& client) {
    Reply offered = GameIn(client.MakeOffer(request));
    if (!consent || !offered.ok() || offered->offer().kind() != request.kind()) return offered;
    v1::AnswerOfferRequest answer = *consent;
    answer.set_offer_version(offered->offer().version());
    return GameIn(client.AnswerOffer(answer));
  };
  Call(offer, [this, before = game().version()](const Reply& reply) {
    if (reply.ok() && reply->version() == before) {
      view_.OnRemark("You have asked for that already at this move.");
    }
    AwaitEvent(reply);
  });
}

void LiveGame::Answer(bool accept) {
  if (offer_is_to_me()) {
    AnswerOffer(accept);
  } else {
    view_.OnRemark("There is no offer for you to answer.");
  }
}

void LiveGame::AnswerOffer(bool accept) {
  auto request = RequestFrom<v1::AnswerOfferRequest>(Other(game().offer().mark()));
  request.set_offer_version(game().offer().version());
  request.set_accept(accept);
  Call([request](client::Client& client) { return GameIn(client.AnswerOffer(request)); },
       std::bind_front(&LiveGame::AwaitEvent, this));
}

void LiveGame::TellRatingChange() {
  if (!game().rated() || !seated()) return;
  rating_call_ = std::jthread(
      [this, game = game(), token = seats_.tokens.begin()->second](const std::stop_token& stop) {
        client::Client client = connection_.client().StoppedBy(stop);
        const std::string change = DescribeRatingChange(client, token, game);
        if (!change.empty()) inbox_.Post([this, change] { view_.OnRemark(change); });
      });
}

void LiveGame::AskForHint() {
  Call([asked = game()](client::Client& client) { return Advise(client, asked); },
       [this, record = game().record()](const absl::StatusOr<v1::AnalyzePositionResponse>& best) {
         if (!best.ok()) Report(best.status());
         if (best.ok() && record == game().record()) view_.OnHint(*best);
       });
}

void LiveGame::AwaitRematch() {
  if (game().has_rematch_deadline()) Watch(game().rematch_id(), 1);
}

void LiveGame::Rematch() {
  if (!game().allow().rematch()) {
    view_.OnRemark("This game was made without rematches.");
  } else if (!finished()) {
    view_.OnRemark("A rematch comes after the game.");
  } else if (seated()) {
    const auto take_seats =
        [server = connection_.server(), seats = seats_, engine = engine_,
         parent = called_off_.value_or(game())](client::Client& client) -> absl::StatusOr<Seats> {
      if (engine != nullptr) RETURN_IF_ERROR(engine->PrepareGame(parent.tiebreak()));
      return RematchSeats(client, server, seats, parent);
    };
    Call(take_seats, [this](const absl::StatusOr<Seats>& seats) {
      if (seats.ok()) rematch_ = *seats;
      if (!seats.ok()) Report(seats.status());
    });
  } else if (rematch_made_) {
    rematch_ = Seats{*rematch_made_};
  }
}

void LiveGame::ShowReply(const Reply& reply) {
  if (reply.ok()) {
    Show(*reply);
  } else {
    CatchUpAfter(reply.status());
  }
}

// Leaves it to the watch, which also says what happened.
void LiveGame::AwaitEvent(const Reply& reply) {
  if (reply.ok()) {
    awaited_version_ = reply->version();
  } else {
    CatchUpAfter(reply.status());
  }
}

// The refusal may be because the game has moved on, which the watch has yet to say.
void LiveGame::CatchUpAfter(const absl::Status& refusal) {
  Report(refusal);
  if (!failure_.ok()) return;
  Call([id = game().id()](client::Client& client) { return client.GetGame(id); },
       [this](const Reply& reply) {
         if (reply.ok()) Show(*reply);
         if (!absl::IsResourceExhausted(reply.status())) failure_.Update(reply.status());
       });
}

// It is only a remark if the player can just try again.
void LiveGame::Report(const absl::Status& refusal) {
  const bool harmless = absl::IsFailedPrecondition(refusal) || absl::IsAborted(refusal) ||
                        absl::IsResourceExhausted(refusal);
  if (harmless) {
    view_.OnRemark(DescribeRefusal(refusal));
  } else {
    failure_.Update(refusal);
  }
}

}  // namespace tictactoe::cli
