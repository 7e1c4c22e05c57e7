// Named callers, their limits, and the file that lists them.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

const std::string kOverLimit = "RESOURCE_EXHAUSTED/LIMIT_REACHED";
const std::string kBadKey = "UNAUTHENTICATED/BAD_API_KEY";

class CallersFile : public ::testing::Test {
 protected:
  std::string Write(const std::string& callers) const {
    return folder_.Write("callers.json", R"({"callers": [)" + callers + "]}");
  }
  void Start(const std::string& callers, Words flags = {}) {
    flags.push_back("--callers_file=" + Write(callers));
    server_.emplace(flags);
  }
  // Returns when the server has taken the new file.
  void Rewrite(const std::string& callers) {
    Write(callers);
    ASSERT_TRUE(server_->process().ReadUntil("reread the keys"));
  }
  Api With(const std::string& key) const { return Api(server_->address(), {"Bearer " + key}); }
  Api ForwardedFor(const std::string& addresses) const {
    return Api(server_->address(), {.headers = {{"x-forwarded-for", addresses}}});
  }

  Scratch folder_;
  std::optional<Server> server_;
};

TEST_F(CallersFile, AKeyIsAddedRotatedAndRemovedWhileOthersPlayOn) {
  const std::string steady = R"({"name": "steady", "keys": ["the-steady-key"]})";
  const auto chat = [&](const std::string& keys) {
    return steady + R"(, {"name": "chat", "keys": [)" + keys + "]}";
  };
  Start(steady);
  const auto steady_watch = With("the-steady-key").Watch(kNoGame, 0, /*wait_for_game=*/true);
  std::atomic<int> games = 0;
  std::jthread load([&](const std::stop_token& stop) {
    const Api api = With("the-steady-key");
    for (; !stop.stop_requested(); ++games) {
      EXPECT_EQ(PlayOn(api, api.Create().response).state(), v1::GAME_STATE_FINISHED);
    }
  });
  const Api old_key = With("the-old-chat-key");
  const Api new_key = With("the-new-chat-key");
  EXPECT_EQ(old_key.Create().outcome, kBadKey);

  Rewrite(chat(R"("the-old-chat-key")"));
  const auto created = old_key.Create();
  const auto old_watch = old_key.Watch(created->game().id());
  ASSERT_TRUE(old_watch->Read());
  Rewrite(chat(R"("the-old-chat-key", "the-new-chat-key")"));
  const auto new_watch = new_key.Watch(created->game().id());
  ASSERT_TRUE(new_watch->Read());

  Rewrite(chat(R"("the-new-chat-key")"));
  EXPECT_EQ(old_watch->Finish(), kBadKey);
  EXPECT_EQ(old_key.Create().outcome, kBadKey);
  EXPECT_EQ(new_key.MoveOn(created.response, created->game()).outcome, "OK");
  EXPECT_EQ(new_watch->Read().value().game().version(), 2);

  Rewrite(steady);
  EXPECT_EQ(new_watch->Finish(), kBadKey);
  load = {};
  EXPECT_GT(games, 0);
  EXPECT_EQ(server_->Metric("watchers"), 1);
  EXPECT_EQ(server_->Metric(R"(caller_calls_total{caller="unknown",outcome="refused"})"), 2);
}

TEST_F(CallersFile, ABrokenFileChangesNothing) {
  const std::string chat = R"({"name": "chat", "keys": ["the-old-chat-key"]})";
  Start(chat);
  Write(R"({"name": "chat", "keys": ["the-new-chat-key",]})");
  const Api new_key = With("the-new-chat-key");
  EXPECT_THAT(server_->process().ReadUntil("keeping the old keys").value(), HasSubstr("line 1"));
  EXPECT_EQ(With("the-old-chat-key").Create().outcome, "OK");
  EXPECT_EQ(new_key.Create().outcome, kBadKey);
  EXPECT_EQ(server_->Metric("caller_files_unusable"), 1);
  Rewrite(chat);
  EXPECT_EQ(server_->Metric("caller_files_unusable"), 0);
}

TEST_F(CallersFile, ABrokenKeyFileDoesNotKeepACallerWhoIsRemoved) {
  Start(R"({"name": "chat", "keys": ["chat"]})",
        {"--api_key_file=" + folder_.Write("keys", "old")});
  folder_.Write("keys", "");
  Write(R"({"name": "support", "keys": ["support"]})");
  EXPECT_TRUE(Eventually([&] { return With("chat").Create().outcome == kBadKey; }));
  EXPECT_EQ(With("old").Create().outcome, "OK");
}

TEST_F(CallersFile, EachMistakeInItIsNamed) {
  for (const auto& [callers, cause] :
       {std::pair("", "names no caller"),
        {R"({"name": "a", "key": ["k"]})", "no field"},
        {R"({"name": "a b"})", "caller 1: its name"},
        {R"({"name": "a"}, {"name": "a"})", "caller 2: the name a is used twice"},
        {R"({"name": "a", "keys": ["k"]}, {"name": "b", "keys": ["k"]})", "is also a's"},
        {R"({"name": "a", "keys": [""]})", "printable ASCII"},
        {R"({"name": "a", "callsPerSecond": 0})", "at least 1"},
        {R"({"name": "anonymous", "admin": true})", "cannot be an admin"}}) {
    ExpectNoStart({"--callers_file=" + Write(callers)}, cause);
  }
}

TEST_F(CallersFile, ALimitHoldsOnlyItsOwnCallerAndSaysWhenToRetry) {
  Start(R"({"name": "slow", "keys": ["slow"], "callsPerSecond": 1},
           {"name": "few", "keys": ["few"], "maxWatchers": 1, "maxAnalyses": 0},
           {"name": "free", "keys": ["free"]})");
  Verdict refused;
  const Api slow = With("slow");
  ASSERT_TRUE(Eventually([&] { return (refused = slow.Create()).outcome == kOverLimit; }));
  EXPECT_THAT(refused.retry_seconds, ::testing::AllOf(::testing::Gt(0), ::testing::Le(1)));
  EXPECT_THAT(refused.facts,
              ElementsAre(std::pair("limit", "1"), std::pair("limit_name", "callsPerSecond")));
  EXPECT_EQ(server_->Metric(R"(caller_calls_total{caller="slow",outcome="limited"})"), 1);
  const std::string id = With("free").Create()->game().id();
  EXPECT_TRUE(Eventually([&] { return slow.Get(id).outcome == "OK"; }));

  const Api few = With("few");
  const auto watch = few.Watch(id);
  ASSERT_TRUE(watch->Read());
  EXPECT_EQ(few.Watch(id)->Finish(), kOverLimit);
  EXPECT_EQ(few.Feed(kOwner)->Finish(), kOverLimit);
  EXPECT_EQ(few.Analyze("").outcome, kOverLimit);
  EXPECT_EQ(few.Review("record: '5'")->Finish(), kOverLimit);
  EXPECT_TRUE(With("free").Watch(id)->Read());
  watch->Cancel();
  EXPECT_TRUE(Eventually([&] { return few.Watch(id)->Read().has_value(); }));
}

TEST_F(CallersFile, OnlyAnAdminDeletesByIdAlone) {
  Start(R"({"name": "support", "keys": ["support"], "admin": true}, {"name": "anonymous"})");
  const Api anyone(server_->address());
  const std::string id = anyone.Create()->game().id();
  EXPECT_EQ(anyone.Delete(id, "").outcome, "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(With("wrong").Get(id).outcome, kBadKey) << "a wrong key is not anonymous";
  EXPECT_EQ(Api(server_->address(), {"Basic YTpi"}).Get(id).outcome, "OK") << "a proxy's login is";
  EXPECT_EQ(With("support").Secrets(id, "").outcome, "PERMISSION_DENIED/BAD_TOKEN");
  EXPECT_EQ(With("support").Delete(id, "").outcome, "OK");
  EXPECT_EQ(anyone.Get(id).outcome, "NOT_FOUND/GAME_NOT_FOUND");
}

TEST_F(CallersFile, AnonymousLimitsCountForEachAddressThatANamedProxyGives) {
  for (const bool trusted : {false, true}) {
    Start(R"({"name": "anonymous", "maxWatchers": 1})",
          {trusted ? "--trusted_proxies=127.0.0.0/8" : "--trusted_proxies=192.0.2.200"});
    const std::string id = Api(server_->address()).Create()->game().id();
    const auto first = ForwardedFor("192.0.2.1").Watch(id);
    ASSERT_TRUE(first->Read());
    EXPECT_EQ(ForwardedFor("192.0.2.9, 192.0.2.1").Watch(id)->Finish(), kOverLimit);
    EXPECT_EQ(ForwardedFor("192.0.2.2").Watch(id)->Read().has_value(), trusted);
  }
}

TEST_F(CallersFile, ACallsLogLineSaysWhoAskedWhatOfWhichGame) {
  const std::string trace = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  Start(R"({"name": "chat", "keys": ["the-old-chat-key"]})",
        {"--log_level=debug", "--log_format=json"});
  const Credentials traced = {.authorization = "Bearer the-old-chat-key",
                              .headers = {{"traceparent", trace}, {"x-request-id", "r-7"}}};
  Api(server_->address(), traced).Resign(kNoGame, "the-guests-own-token");
  ASSERT_TRUE(server_->process().ReadUntil("call ended"));
  const std::string fields =
      R"(select(.method) | [.caller, .peer, .method, .game, .code, .reason, .request_id,
         .traceparent, (.duration_ms | tonumber > 0)] | join(" "))";
  EXPECT_EQ(Execute({"jq", "-r", fields}, server_->process().output()).output,
            "chat 127.0.0.1 ResignGame " + kNoGame + " NOT_FOUND GAME_NOT_FOUND r-7 " + trace +
                " true\n");
}

}  // namespace
}  // namespace tictactoe::testing
