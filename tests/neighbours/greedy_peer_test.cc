// With no callers file, one peer asks for ten times what there is of each shared thing, and another
// is served as ever.
#include "tests/support/greedy_peer.h"

#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

constexpr int kAnalyses = 32;
constexpr int kBotGames = 20;
constexpr int kWatchers = 400;
constexpr int kConnections = 400;
constexpr double kUnsentBytes = 128 << 20;  // An eighth of the cap.

class GreedyNeighbour : public ::testing::Test {
 protected:
  static Words MemoryCap() {
    if (kHasSanitizer) return {};  // It reserves terabytes.
    return {"prlimit", "--data=" + std::to_string(1 << 30)};
  }

  bool Reaches(const std::string& metric, double least) const {
    return Eventually([&] { return server_.Metric(metric) >= least; });
  }

  // Each is a page of a megabyte over gRPC, and of six as JSON.
  void MakeLargeGames() const {
    std::string request = kOwner + "feed: true ";
    for (int i = 0; i < 16; ++i) {
      request +=
          "labels {key: '" + std::to_string(i) + "' value: '" + std::string(256, '\1') + "'} ";
    }
    const Api api(server_.address());
    for (int i = 0; i < 250; ++i) ASSERT_EQ(api.Create(request).outcome, "OK");
  }

  void ExpectAnotherToBeServed() const {
    for (const Door door : {Door::kGrpc, Door::kHttp, Door::kSocket}) {
      const Api api(server_.address(), {}, door);
      const auto created = api.Create("variant: VARIANT_ULTIMATE o {bot_level: 5}");
      ASSERT_EQ(created.outcome, "OK") << created.message;
      const std::string& id = created->game().id();
      const auto watch = api.Watch(id, 1);
      const auto moved = api.Move(id, created->x_token(), 55, 1, /*wait_for_bot=*/true);
      EXPECT_EQ(moved->game().version(), 3) << moved.message;
      for (const int version : {1, 2, 3}) {
        EXPECT_EQ(watch->Read().value().game().version(), version);
      }
      const auto hint = api.Analyze("time_budget {seconds: 5} record: '" + kBeforeAForcedWin + "'");
      EXPECT_EQ(hint->outcome(), v1::OUTCOME_WIN) << hint.message;
      EXPECT_THAT(hint->best_line(), StartsWith("91"));
    }
  }

  const std::string grpc_ = "127.0.0.1:" + std::to_string(FreePort());
  const std::string http_ = HttpAddressOf(grpc_);
  const std::string owner_json_ = R"({"ownerToken": "the-first-owners-token")";
  Server server_{{"--listen=" + grpc_, "--http_listen=" + http_, "--log_level=info",
                  "--max_bot_games=" + std::to_string(kBotGames),
                  "--max_watchers=" + std::to_string(kWatchers),
                  "--max_connections=" + std::to_string(kConnections)},
                 {},
                 ServerUnder(MemoryCap())};
  GreedyPeer greedy_;
};

TEST_F(GreedyNeighbour, CannotTakeTheThreadsThatSearch) {
  const auto review =
      Text<v1::ReviewGameRequest>("time_budget {seconds: 5} record: '" + kBeforeAForcedWin + "'");
  greedy_.CallOverGrpc(grpc_, review, 10 * kAnalyses);
  ASSERT_TRUE(Reaches("analysis_queue_depth", kAnalyses));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheBots) {
  const auto create =
      Text<v1::CreateGameRequest>("variant: VARIANT_ULTIMATE x {bot_level: 10} o {bot_level: 10}");
  greedy_.CallOverGrpc(grpc_, create, 10 * kBotGames);
  ASSERT_TRUE(Reaches("bot_queue_depth", kBotGames));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheBotsWithTournaments) {
  const Api api(server_.address());
  const auto start = [&](const std::string& settings, const Words& levels) {
    const auto made = api.Ask<v1::CreateTournamentResponse>(settings);
    const std::string about = "tournament_id: '" + made->tournament().id() + "' ";
    const std::string adding = about + kOwner + "bot_level: ";
    for (const std::string& level : levels) api.Ask<v1::JoinTournamentResponse>(adding + level);
    EXPECT_EQ(api.Ask<v1::StartTournamentResponse>(about + kOwner).outcome, "OK");
    return about;
  };
  Words greedy_settings;
  for (int i = 0; i < 3 * kBotGames; ++i) {
    greedy_settings.push_back(kOwner + "variant: VARIANT_ULTIMATE request_id: '" +
                              std::to_string(i) + "'");
    greedy_.CallOverGrpc(grpc_, Text<v1::CreateTournamentRequest>(greedy_settings.back()), 1);
  }
  ASSERT_TRUE(Reaches(R"(call_duration_seconds_count{method="CreateTournament"})", 3 * kBotGames));
  for (const std::string& settings : greedy_settings) start(settings, {"9", "10"});
  ASSERT_TRUE(Reaches("bot_queue_depth", kBotGames));

  const std::string about = start(kOwner, {"1", "2"});
  EXPECT_TRUE(Eventually([&] {
    const auto found = api.Ask<v1::GetTournamentResponse>(about);
    return found->tournament().state() == v1::TOURNAMENT_STATE_FINISHED;
  }));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheWatchers) {
  const auto watch = Text<v1::WatchGameRequest>("wait_for_game: true game_id: '" + kNoGame + "'");
  for (int i = 0; i < 10; ++i) greedy_.CallOverGrpc(grpc_, watch, kWatchers);
  ASSERT_TRUE(Reaches("watchers", kWatchers));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheConnections) {
  for (int i = 0; i < 5 * kConnections; ++i) {
    greedy_.Connect(grpc_);
    greedy_.Connect(http_);
  }
  ASSERT_TRUE(Reaches("refused_connections_total", 8 * kConnections));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheMemoryWithRepliesThatItLeavesUnreadOverGrpc) {
  MakeLargeGames();
  const auto list = Text<v1::ListGamesRequest>(kOwner + "page_size: 500");
  const int calls = kHasSanitizer ? 10 : 100;  // Without the cap, ten times takes minutes.
  for (int i = 0; i < 13; ++i) greedy_.CallOverGrpc(grpc_, list, calls);
  ASSERT_TRUE(Reaches("unsent_bytes", kUnsentBytes / 2));
  ExpectAnotherToBeServed();
  EXPECT_TRUE(Reaches(R"(call_duration_seconds_count{method="ListGames"})", 13 * calls));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheMemoryWithRepliesThatItLeavesUnreadOverHttp) {
  MakeLargeGames();
  const int lists = kHasSanitizer ? 20 : 220;
  for (int i = 0; i < lists; ++i) {
    greedy_.AskOverHttp(http_, "/v1/games:list", owner_json_ + R"(, "pageSize": 500})");
  }
  for (int i = 0; i < 32; ++i) greedy_.AskOverHttp(http_, "/v1/feed", owner_json_ + "}");
  for (int i = 0; i < 100; ++i) greedy_.AskOverHttp(http_, "/openapi.json", "", 30);
  ASSERT_TRUE(Reaches("unsent_bytes", kUnsentBytes / 2));
  ExpectAnotherToBeServed();
  EXPECT_TRUE(Reaches(R"(call_duration_seconds_count{method="ListGames"})", lists));
  ExpectAnotherToBeServed();
}

TEST_F(GreedyNeighbour, CannotTakeTheMemoryWithRepliesThatItLeavesUnreadOverSockets) {
  MakeLargeGames();
  const auto list = Text<v1::ListGamesRequest>(kOwner + "page_size: 500");
  const int calls = kHasSanitizer ? 2 : 20;
  for (int i = 0; i < 11; ++i) greedy_.CallOverSocket(http_, list, calls);
  greedy_.CallOverSocket(http_, Text<v1::WatchFeedRequest>(kOwner), 32);
  ASSERT_TRUE(Reaches("unsent_bytes", kUnsentBytes / 2));
  ExpectAnotherToBeServed();
  EXPECT_TRUE(Reaches(R"(call_duration_seconds_count{method="ListGames"})", 11 * calls));
  ExpectAnotherToBeServed();
}

}  // namespace
}  // namespace tictactoe::testing
