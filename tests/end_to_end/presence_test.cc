// Presence, claims and signing out, across two replicas.
#include "tests/support/people.h"

namespace tictactoe::testing {
namespace {

class TwoReplicas : public ::testing::Test {
 protected:
  explicit TwoReplicas(const std::string& claim_after = "1s")
      : flags_{"--store=" + postgres_.Url(database_), "--claim_after=" + claim_after,
               "--poll_interval=100ms"} {}

  std::unique_ptr<GameStream> Sit(const Api& api, const std::string& token) const {
    auto stream = api.WatchWith(id_, As(token) + "presence: true");
    EXPECT_TRUE(stream->Read());
    return stream;
  }
  // As a watcher who comes now is told.
  v1::Presence PresenceAt(const Api& api) const {
    const auto stream = api.WatchWith(id_, "presence: true");
    return ReadUntil(*stream, std::mem_fn(&v1::WatchGameResponse::has_presence))
        .value_or(v1::WatchGameResponse())
        .presence();
  }
  std::string Claim(const Api& api, const std::string& id) const {
    return api.Do("ClaimWin", id, As(bob_.token)).outcome;
  }

  Postgres& postgres_ = Postgres::Shared();
  const std::string database_ = postgres_.NewDatabase();
  const Words flags_;
  std::array<Server, 2> servers_ = {Server(flags_), Server(flags_)};
  const Api first_{servers_[0].address()};
  const Api second_{servers_[1].address()};
  const Someone ann_ = NewPlayer(first_, "Ann");
  const Someone bob_ = NewPlayer(second_, "Bob");
  const std::string id_ = NewGameOf(first_, ann_, bob_, {}, kQuickAndClaimable);
};

TEST_F(TwoReplicas, AReloadAndASecondTabNeverShowAsAway) {
  auto tab = Sit(first_, ann_.token);
  const auto bob = Sit(second_, bob_.token);
  ASSERT_TRUE(AwaitPresence(*bob, true, true));
  tab.reset();
  tab = Sit(second_, ann_.token);
  Sit(first_, NewDevice(first_, ann_.token)).reset();

  // Another game's leaver shows when the grace of those two has passed.
  const std::string other = NewGameOf(first_, ann_, bob_);
  auto leaver = first_.WatchWith(other, As(ann_.token));
  const auto onlooker = second_.WatchWith(other, "presence: true");
  ASSERT_TRUE(AwaitPresence(*onlooker, true, false));
  leaver.reset();
  ASSERT_TRUE(AwaitPresence(*onlooker, false, false));

  EXPECT_EQ(Claim(first_, id_), "FAILED_PRECONDITION/TOO_EARLY");
  first_.Move(id_, ann_.token, 5);
  EXPECT_TRUE(
      ReadUntil(*bob, std::not_fn(&v1::WatchGameResponse::has_heartbeat)).value().has_game());
  tab.reset();
  EXPECT_TRUE(AwaitPresence(*bob, false, true));
}

TEST_F(TwoReplicas, AClientThatIsKilledOrFallsSilentComesToBeAway) {
  const Scratch home;
  const auto sit = [&](const std::string& side, const std::string& token, const Server& server) {
    const std::string link = "http://games.example/?game=" + id_ + "#seat=" + UrlEscaped(token);
    return Process({Binary("tictactoe"), "resume", link, "--server=" + server.address()},
                   {"XDG_STATE_HOME=" + home / side});
  };
  const Process ann = sit("x", ann_.token, servers_[0]);
  const Process bob = sit("o", bob_.token, servers_[1]);
  ASSERT_TRUE(AwaitPresence(*second_.WatchWith(id_, "presence: true"), true, true));
  ann.Signal(SIGSTOP);
  bob.Signal(SIGKILL);
  EXPECT_TRUE(AwaitPresence(*first_.WatchWith(id_, "presence: true"), true, false));
  if (kHasSanitizer) return;  // The rest waits most of a minute for a ping to go unanswered.
  const auto ann_is_away = [&] { return !PresenceAt(second_).x(); };
  EXPECT_TRUE(Eventually(ann_is_away) || Eventually(ann_is_away));
  ann.Signal(SIGCONT);
  EXPECT_TRUE(Eventually(std::not_fn(ann_is_away)));
}

class PatientReplicas : public TwoReplicas {
 protected:
  static constexpr int64_t kClaimSeconds = 600;
  PatientReplicas() : TwoReplicas(std::to_string(kClaimSeconds) + "s") {}
};

TEST_F(PatientReplicas, ThoseOnAKilledReplicaAreAwayAndHaveTimeToComeBack) {
  for (const int killed : {0, 1}) {
    const Api survivor(servers_[1 - killed].address());
    const auto ann = Sit(Api(servers_[killed].address()), ann_.token);
    const auto bob = Sit(survivor, bob_.token);
    ASSERT_TRUE(AwaitPresence(*bob, true, true));
    const int64_t killed_at = std::time(nullptr);
    servers_[killed].Stop(SIGKILL);
    EXPECT_GE(AwaitPresence(*bob, false, true).value().claim_time().seconds(),
              killed_at + 2 * kClaimSeconds);
    const auto back = Sit(survivor, ann_.token);
    EXPECT_FALSE(AwaitPresence(*bob, true, true).value().has_claim_time());
    servers_[killed].Start();
  }
}

TEST_F(PatientReplicas, TimeInOurOutageIsNotTimeAway) {
  const int64_t before = PresenceAt(second_).claim_time().seconds();
  ASSERT_GT(before, 0);
  postgres_.SetReadOnly(true);
  ASSERT_TRUE(Eventually([&] { return std::time(nullptr) > before - kClaimSeconds + 8; }));
  const int64_t ended = std::time(nullptr);
  postgres_.SetReadOnly(false);
  EXPECT_TRUE(Eventually(
      [&] { return PresenceAt(second_).claim_time().seconds() >= ended + kClaimSeconds; }));
}

TEST_F(TwoReplicas, AClaimAndAReturningMoveThatRaceHaveOneOutcome) {
  constexpr int kGames = 60;
  Words ids;
  for (int i = 0; i <= kGames; ++i)
    ids.push_back(NewGameOf(first_, ann_, bob_, {}, kQuickAndClaimable));
  ASSERT_TRUE(Eventually([&] { return Claim(second_, ids.back()) == "OK"; }));
  std::set<Words> seen;
  for (int i = 0; i < kGames; ++i) {
    const Words outcomes = Race(2, [&](int side) {
      // Each side in turn is held back, by a number of calls that varies.
      for (int calls = i % 2 == side ? i / 2 % 10 : 0; calls > 0; --calls) first_.Get(ids[i]);
      return side == 0 ? first_.Move(ids[i], ann_.token, 5).outcome : Claim(second_, ids[i]);
    });
    const v1::Game game = first_.Get(ids[i])->game();
    EXPECT_EQ(game.version(), 2);
    EXPECT_EQ(game.record(), outcomes[0] == "OK" ? "5" : "");
    seen.insert(outcomes);
  }
  EXPECT_THAT(seen, ElementsAre(Words{"FAILED_PRECONDITION/GAME_OVER", "OK"},
                                Words{"OK", "FAILED_PRECONDITION/TOO_EARLY"}));
}

TEST_F(TwoReplicas, ASigningOutOnOneEndsTheTokensStreamsAndMovesOnTheOther) {
  const auto games = second_.WatchPlayer(ann_.token);
  const auto board = Sit(second_, ann_.token);
  ASSERT_TRUE(games->Read());
  first_.Move(id_, ann_.token, 5);
  EXPECT_TRUE(ReadUntil(
      *games, [](const auto& state) { return state.has_profile() && state.awaiting() == 0; }));
  EXPECT_EQ(first_.Ask<v1::SignOutResponse>(By(ann_.token)).outcome, "OK");
  EXPECT_EQ(games->Finish(), kBadToken);
  EXPECT_EQ(board->Finish(), kBadToken);
  EXPECT_TRUE(
      Eventually([&] { return second_.Do("GetSeat", id_, As(ann_.token)).outcome == kBadToken; }));
}

}  // namespace
}  // namespace tictactoe::testing
