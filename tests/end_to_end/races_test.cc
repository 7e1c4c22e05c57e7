// Two calls at once on two replicas, each with a watcher. Only one wins, and each does.
#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {
namespace {

class Races : public ::testing::Test {
 protected:
  using Lead = std::chrono::microseconds;

  // `round` gives the first contestant that much of a lead, and says whether it won. The lead
  // shrinks after a win and grows after a loss, and so closes in on where the race is closest.
  static int RunCloseRaces(const std::function<bool(Lead)>& round) {
    using namespace std::chrono_literals;
    std::array<int, 2> wins = {};
    Lead lead = 0ms;
    Lead step = 2ms;
    bool won_before = false;
    const auto is_enough = [&] { return wins[0] >= 4 && wins[1] >= 4; };
    while (!is_enough() && wins[0] + wins[1] < 100 && !HasFailure()) {
      const bool won = round(lead);
      ++wins[won ? 0 : 1];
      step =
          won == std::exchange(won_before, won) ? std::min<Lead>(step * 2, 32ms) : step / 2 + 100us;
      lead += won ? -step : step;
    }
    EXPECT_TRUE(is_enough()) << wins[0] << " to " << wins[1];
    return wins[0] + wins[1];
  }

  // Ends the game if need be, and gives its history, which both watchers must have been sent.
  v1::GetGameResponse RunAndCompare(const std::string& id,
                                    const std::function<std::string(int)>& call) {
    const std::array watches = {apis_[0].Watch(id, 1, true), apis_[1].Watch(id, 1, true)};
    outcomes_ = Race(2, call);
    apis_[0].Do("EndGame", id, kOwner + "result: GAME_RESULT_ABORTED");
    v1::GetGameResponse stored = apis_[1].Get(id).response;
    for (const auto& watch : watches) {
      for (const v1::Event& event : stored.events()) {
        EXPECT_EQ(watch->Read().value().event().SerializeAsString(), event.SerializeAsString());
      }
      EXPECT_THAT(watch->ReadVersions(), ElementsAre());
    }
    return stored;
  }

  static void WaitToStart(int contestant, Lead lead) {
    std::this_thread::sleep_for(contestant == 0 ? -lead : lead);
  }

  static void SleepUntilBefore(const google::protobuf::Timestamp& deadline, Lead lead) {
    const auto time =
        std::chrono::seconds(deadline.seconds()) + std::chrono::nanoseconds(deadline.nanos());
    std::this_thread::sleep_until(std::chrono::system_clock::time_point(time - lead));
  }

  static int Count(const v1::GetGameResponse& stored, v1::Event::KindCase kind) {
    return static_cast<int>(std::ranges::count(stored.events(), kind, &v1::Event::kind_case));
  }

  const Words flags_ = {"--store=" + Postgres::Shared().Url(Postgres::Shared().NewDatabase())};
  const std::array<Server, 2> servers_ = {Server(flags_), Server(flags_)};
  const std::array<Api, 2> apis_ = {Api(servers_[0].address()), Api(servers_[1].address())};
  Words outcomes_;
};

TEST_F(Races, BothAskForARematch) {
  bool feed = false;
  const int rounds = RunCloseRaces([&](Lead lead) {
    feed = !feed;
    const auto made = apis_[0].Create(kOwner + kAllowAll + (feed ? "feed: true" : ""));
    apis_[0].Resign(made->game().id(), made->x_token());
    const v1::GetGameResponse rematch = RunAndCompare(made->game().rematch_id(), [&](int i) {
      WaitToStart(i, lead);
      const std::string& token = i == 0 ? made->x_token() : made->o_token();
      return apis_[i].Do("CreateRematch", made->game().id(), As(token))->game().id();
    });
    EXPECT_THAT(outcomes_, ::testing::Each(made->game().rematch_id()));
    EXPECT_EQ(Count(rematch, v1::Event::kJoined), 1);
    return rematch.events(1).joined().mark() == v1::MARK_X;  // Sides are swapped.
  });
  EXPECT_EQ(apis_[0].List(kOwner + "page_size: 500")->games_size(), 2 * rounds);
}

TEST_F(Races, ADrawIsAcceptedAsTheFlagFalls) {
  RunCloseRaces([&](Lead lead) {
    const auto made =
        apis_[0].Create(kOwner + kAllowAll + "time_control {per_move {nanos: 150000000}}");
    const std::string& id = made->game().id();
    apis_[0].Do("MakeOffer", id, As(made->o_token()) + "kind: OFFER_KIND_DRAW");
    const v1::Game game =
        RunAndCompare(id, [&](int i) {
          SleepUntilBefore(made->game().turn_deadline(), lead);
          return apis_[i]
              .Do("AnswerOffer", id, As(made->x_token()) + "offer_version: 2 accept: true")
              .outcome;
        }).game();
    const bool agreed = game.end_reason() == v1::END_REASON_AGREEMENT;
    EXPECT_TRUE(agreed || game.end_reason() == v1::END_REASON_TIMEOUT);
    EXPECT_THAT(outcomes_, ::testing::Each(agreed ? "OK" : "FAILED_PRECONDITION/GAME_OVER"));
    return agreed;
  });
}

TEST_F(Races, ATakebackIsAcceptedAsAMoveIsMade) {
  RunCloseRaces([&](Lead lead) {
    const auto made = apis_[0].Create(kOwner + kAllowAll);
    const std::string& id = made->game().id();
    apis_[0].Move(id, made->x_token(), 5);
    apis_[0].Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_TAKEBACK");
    const v1::Game game =
        RunAndCompare(id, [&](int i) {
          WaitToStart(i, lead);
          if (i == 0) return apis_[0].Move(id, made->o_token(), 1, 2).outcome;
          return apis_[1]
              .Do("AnswerOffer", id, As(made->o_token()) + "offer_version: 3 accept: true")
              .outcome;
        }).game();
    if (game.record().empty()) {
      EXPECT_THAT(outcomes_, ElementsAre("ABORTED/STALE_MOVE_NUMBER", "OK"));
    } else {
      EXPECT_EQ(game.record(), "5 1");
      EXPECT_THAT(outcomes_, ElementsAre("OK", "FAILED_PRECONDITION/NO_SUCH_OFFER"));
    }
    return !game.record().empty();
  });
}

TEST_F(Races, ATakebackComesAsTheBotMoves) {
  // From its book the bot would answer at once, and leave no time for a race.
  const std::string odd_opening = "15 51 12 25";
  RunCloseRaces([&](Lead lead) {
    const auto made =
        apis_[0].Create(kOwner + kAllowAll + "variant: VARIANT_ULTIMATE o {bot_level: 10} " +
                        "time_control {initial {seconds: 4}} opening: '" + odd_opening + "'");
    const std::string& id = made->game().id();
    const std::string takeback = As(made->x_token()) + "kind: OFFER_KIND_TAKEBACK move_number: 6";
    apis_[0].Move(id, made->x_token(), 55);
    const v1::GetGameResponse stored = RunAndCompare(id, [&](int i) {
      WaitToStart(0, lead);
      return apis_[i].Do("MakeOffer", id, takeback).outcome;
    });
    const int taken_back = Count(stored, v1::Event::kTakenBack);
    EXPECT_EQ(Count(stored, v1::Event::kMoved), 2 - taken_back);
    EXPECT_THAT(outcomes_, ::testing::Each(taken_back == 1 ? "OK" : "ABORTED/STALE_MOVE_NUMBER"));
    return taken_back == 1;
  });
}

TEST_F(Races, AJoinArrivesAtTheDeadline) {
  RunCloseRaces([&](Lead lead) {
    const auto made =
        apis_[0].Create(kOwner + kAllowAll + "o {open: true} join_timeout {nanos: 150000000}");
    const std::string& id = made->game().id();
    const v1::GetGameResponse stored = RunAndCompare(id, [&](int i) {
      SleepUntilBefore(made->game().join_deadline(), lead);
      return apis_[i].Join(id, made->o_invitation(), As("the-guests-own-token")).outcome;
    });
    const int joined = Count(stored, v1::Event::kJoined);
    EXPECT_EQ(Count(stored, v1::Event::kNoShow), 1 - joined);
    EXPECT_THAT(outcomes_, ::testing::Each(joined == 1 ? "OK" : "FAILED_PRECONDITION/GAME_OVER"));
    return joined == 1;
  });
}

}  // namespace
}  // namespace tictactoe::testing
