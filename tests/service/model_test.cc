// Decide against a model, through random calls that are delayed and repeated.
#include "tests/service/model.h"

#include <map>

#include "service/store/encoding.h"
#include "tests/service/games.h"

namespace tictactoe::service {
namespace {

using model::Request;

class ModelRun {
 public:
  explicit ModelRun(uint64_t seed) : random_(seed) {}

  void Play(std::map<std::string, int>& tally) {
    for (int step = 0; step < 120 && !::testing::Test::HasFailure(); ++step) {
      now_ += OneIn(300) ? 3600 : random_.Below(2);
      if (OneIn(25)) HaveAnOutage();
      if (const std::optional<Request> request = NewRequest()) sent_.push_back(*request);
      if (sent_.empty()) continue;
      // Most often the newest call arrives, but any that was ever sent can.
      const int count = static_cast<int>(sent_.size());
      ++tally[Deliver(sent_[OneIn(3) ? random_.Below(count) : count - 1])];
      ExpectTheSameState();
      if (OneIn(10)) ++tally[AskForRematch()];
    }
    for (const Event& event : game_.events()) ++tally["event " + std::to_string(event.kind)];
  }

 private:
  bool OneIn(int chances) { return random_.Below(chances) == 0; }
  int Sometimes(int least) { return OneIn(2) ? least + random_.Below(least) : 0; }
  static absl::Time At(int second) { return kStart + absl::Seconds(second); }
  Verifier Token(int seat) const { return Secret(seat + (terms_.open[seat] ? 11 : 1)); }

  model::Terms NewTerms() {
    model::Terms terms = {!OneIn(8),     !OneIn(8),     !OneIn(4),     !OneIn(4),
                          !OneIn(4),     OneIn(2),      Sometimes(20), random_.Below(3),
                          Sometimes(15), Sometimes(10), Sometimes(5)};
    for (const int seat : {0, 1}) {
      terms.bot[seat] = OneIn(6);
      terms.open[seat] = !terms.bot[seat] && OneIn(4);
    }
    for (int cell = random_.Below(4); cell > 1; --cell) terms.opening.push_back(cell);
    return terms;
  }

  Settings SettingsOfTerms() const {
    const auto span = [](int seconds) { return absl::Seconds(seconds); };
    Settings settings = {
        .time_control = {span(terms_.bank), span(terms_.bank ? terms_.increment : 0),
                         span(terms_.per_move), span(terms_.first_move), terms_.forgive},
        .allow = {terms_.draw, terms_.takeback, terms_.rematch, terms_.abort, terms_.adjudication},
        .join_timeout = span(terms_.join_timeout)};
    for (const int seat : {0, 1}) settings.seats[seat] = {"", terms_.open[seat], terms_.bot[seat]};
    for (const int cell : terms_.opening) settings.opening.push_back(MoveAt(0, cell));
    return settings;
  }

  std::optional<Request> NewRequest() {
    const int seat = OneIn(3) ? random_.Below(2) : match_.turn();
    if (OneIn(10)) return Request{Request::kTick};
    if (OneIn(150)) return Request{Request::kEnd, 0, 0, 1 + random_.Below(4)};
    if (match_.open[1 - seat]) return Request{Request::kJoin, 1 - seat};
    if (match_.open[seat]) return Request{Request::kJoin, seat};
    if (OneIn(3)) return Request{Request::kMove, seat, match_.number, 1 + random_.Below(9)};
    if (terms_.bot[seat]) return std::nullopt;
    if (OneIn(150)) return Request{Request::kResign, seat};
    if (OneIn(50)) return Request{Request::kAbort, seat};
    if (match_.offer && !OneIn(4)) {
      const bool accept = OneIn(match_.offer->what == Request::kDraw ? 6 : 2);
      return Request{Request::kAnswer, seat, match_.offer->version, accept};
    }
    return Request{OneIn(4) ? Request::kDraw : Request::kTakeback, seat, match_.number};
  }

  Command CommandOf(const Request& request) const {
    const auto& [what, seat, number, detail] = request;
    switch (what) {
      case Request::kMove:
        if (terms_.bot[seat]) return MakeMove{kMarks[seat], 0, detail, number};
        return MakeMove{Token(seat), 0, detail, number};
      case Request::kJoin:
        return Join{Secret(seat + 1), {"", Token(seat)}, {}};
      case Request::kResign:
        return Resign{Token(seat)};
      case Request::kDraw:
        return MakeOffer{Token(seat), OfferKind::kDraw, number};
      case Request::kTakeback:
        return MakeOffer{Token(seat), OfferKind::kTakeback, number};
      case Request::kAnswer:
        return AnswerOffer{Token(seat), number, detail == 1};
      case Request::kAbort:
        return Abort{Token(seat)};
      case Request::kEnd:
        return Adjudicate{kOwnerKey, static_cast<Result>(detail)};
      default:
        return CheckClock();
    }
  }

  void HaveAnOutage() {
    const int began = now_;
    now_ += 3 + random_.Below(30);
    outages_.push_back({At(began), At(now_)});
    match_.Forgive(began, now_);
  }

  // Each version goes through its stored form, as on a replica.
  std::string Deliver(const Request& request) {
    const bool was_finished = game_.state() == GameState::kFinished;
    Decision decision = {.judge_again = true};
    while (decision.judge_again) {
      decision = Decide(game_, CommandOf(request), At(now_), outages_);
      if (!decision.next) break;
      EXPECT_FALSE(was_finished);
      game_ = *DecodeGame(EncodeGame(*decision.next)).value();
    }
    std::string answer = decision.answer.ok() ? "OK" : ReasonName(decision.answer);
    EXPECT_EQ(answer, match_.Take(request, now_)) << "to a request of kind " << +request.what;
    return answer;
  }

  void ExpectTheSameState() const {
    std::vector<int> cells;
    for (const Move move : game_.Moves()) cells.push_back(move.cell);
    EXPECT_EQ(cells, match_.cells);
    EXPECT_EQ(game_.position().moves_played(), std::ssize(cells));
    EXPECT_EQ(game_.version(), match_.version);
    EXPECT_EQ(game_.next_move_number(), match_.number);
    EXPECT_EQ(static_cast<int>(game_.result()), match_.result);
    const int deadline = match_.deadline();
    EXPECT_EQ(game_.deadline(),
              deadline == model::kNoLimit ? absl::InfiniteFuture() : At(deadline));
    const std::optional<Offer>& offer = game_.offers().standing();
    EXPECT_EQ(offer ? offer->version : 0, match_.offer ? match_.offer->version : 0);
    for (const int seat : {0, 1}) {
      EXPECT_EQ(game_.clocks().bank(kMarks[seat]), absl::Seconds(match_.banks[seat]));
      const Allow may = May(game_, kMarks[seat]);
      EXPECT_EQ(may.draw, match_.May({Request::kDraw, seat, match_.number}));
      EXPECT_EQ(may.takeback, match_.May({Request::kTakeback, seat, match_.number}));
      EXPECT_EQ(may.abort, match_.May({Request::kAbort, seat}));
    }
  }

  std::string AskForRematch() {
    const int seat = random_.Below(2);
    if (terms_.bot[seat] || match_.open[seat]) return "OK";
    const absl::StatusOr<Game> rematch = DecideRematch(game_, Token(seat), GameId(), At(now_));
    std::string answer = rematch.ok() ? "OK" : ReasonName(rematch.status());
    EXPECT_EQ(answer, match_.AskForRematch(now_));
    if (rematch.ok()) {
      EXPECT_EQ(SeatOfToken(*rematch, Token(seat)), kMarks[1 - seat]);
      const Decision joined = Decide(*rematch, JoinRematch{Token(1 - seat)}, At(now_));
      EXPECT_EQ(joined.next.value_or(*rematch).state(), GameState::kInProgress);
    }
    return answer;
  }

  Random random_;
  int now_ = 0;
  const model::Terms terms_ = NewTerms();
  model::Match match_{terms_, now_};
  Game game_ = NewGame(SettingsOfTerms());
  std::vector<Request> sent_;
  std::vector<Outage> outages_;
};

TEST(Model, DecideAgreesThroughEveryKindOfEventAndRefusal) {
  std::map<std::string, int> tally;
  for (uint64_t seed = 1; seed <= 1000; ++seed) {
    ModelRun(seed).Play(tally);
    ASSERT_FALSE(HasFailure()) << "seed " << seed;
  }
  for (int kind = Event::kCreated; kind <= Event::kTimeAdded; ++kind) {
    EXPECT_GT(tally["event " + std::to_string(kind)], 5) << kind;
  }
  for (const char* reason :
       {"NOT_ALLOWED", "OFFER_PENDING", "NO_SUCH_OFFER", "NOTHING_TO_TAKE_BACK", "TOO_LATE",
        "GAME_NOT_OVER", "LIMIT_REACHED", "STALE_MOVE_NUMBER", "GAME_OVER"}) {
    EXPECT_GT(tally[reason], 5) << reason;
  }
}

TEST(Takebacks, AGameOfFiveHundredEventsTakesNoMore) {
  Game game = NewGame({.seats = {Seat{"X"}, Seat{"O", false, 1}}, .allow = {.takeback = true}});
  const MakeOffer takeback = {kXSecret, OfferKind::kTakeback};
  while (game.version() < 499) game = Then(Then(game, FirstLegalMove(game)), takeback);
  game = Then(game, FirstLegalMove(game));
  EXPECT_EQ(ReasonName(Decide(game, takeback, kStart).answer), "LIMIT_REACHED");
  EXPECT_FALSE(May(game, Mark::kX).takeback);
}

}  // namespace
}  // namespace tictactoe::service
