// Routes, bodies, events and origins.
#include "tests/end_to_end/http_fixture.h"

namespace tictactoe::testing {
namespace {

using Http = HttpTest;

TEST_F(Http, TakesBothSpellingsAndPrintsDefaults) {
  Start({"--public_url=https://games.example/play/"});
  EXPECT_THAT(server_->process().output(), HasSubstr("http on " + address_));
  const std::string fields =
      "[.game.requiredBoard, .webUrl == (\"https://games.example/play/?game=\" + .game.id)]";
  for (const char* body : {"", R"({"wait_for_bot": true})", R"({"waitForBot": true})"}) {
    EXPECT_EQ(Execute({"jq", "-c", fields}, Ask("POST", "/v1/games", body)->ReadBody()).output,
              "[0,true]\n");
  }
  EXPECT_THAT(Ask("POST", "/v1/games", R"({"x": {"nmae": "Ann"}})")->ReadBody(), HasSubstr("nmae"));
  EXPECT_THAT(Ask("GET", "/v1/analysis?record=1+3%204%208&all_moves=true")->ReadBody(),
              HasSubstr(R"("bestMove":{"board":0,"cell":7})"));
}

TEST_F(Http, EachRefusalHasItsStatus) {
  Start();
  const auto created = Grpc().Create();
  const std::string game = "/v1/games/" + created->game().id();
  const std::string seat = R"({"seatToken": ")" + created->x_token() + R"(", )";
  EXPECT_EQ(Refusal(Ask("GET", "/v1/games/" + kNoGame)), "404 GAME_NOT_FOUND");
  EXPECT_EQ(Refusal(Ask("POST", game + "/resign")), "403 BAD_TOKEN");
  EXPECT_EQ(
      Refusal(Ask("POST", game + "/moves", seat + R"("move": {"cell": 1}, "moveNumber": 3})")),
      "409 STALE_MOVE_NUMBER");
  EXPECT_EQ(Refusal(Ask("POST", game + "/resign", seat + R"("gameId": ")" + kNoGame + "\"}")),
            "400 INVALID_FIELD");
  EXPECT_EQ(Refusal(Ask("POST", game + "/resign?seatToken=t")), "400 INVALID_FIELD");
  EXPECT_EQ(Refusal(Ask("GET", game + "?includeEvents=%zz")), "400 INVALID_FIELD");
  EXPECT_EQ(Refusal(Ask("GET", game + "/moves")), "405 BAD_HTTP_REQUEST");
  EXPECT_EQ(Refusal(Ask("GET", game + "/nothing")), "404 NO_SUCH_ROUTE");
}

TEST_F(Http, AKeyAndALimitHaveTheirHeaders) {
  const Scratch folder;
  const std::string callers = R"({"callers": [{"name": "a", "keys": ["k"], "maxAnalyses": 0}]})";
  Start({"--callers_file=" + folder.Write("callers.json", callers)});
  EXPECT_EQ(Ask("POST", "/v1/games")->header("www-authenticate"), "Bearer");
  const auto limited = Ask("GET", "/v1/analysis", "", {{"authorization", "Bearer k"}});
  EXPECT_EQ(Refusal(limited), "429 LIMIT_REACHED");
  EXPECT_EQ(limited->header("retry-after"), "1");
  EXPECT_EQ(Ask("GET", "/openapi.json")->status(), 200) << "files need no key";
}

TEST_F(Http, AStreamResumesAfterItsLastEventId) {
  Start();
  const auto created = Grpc().Create(kOwner + "feed: true");
  const std::string events = "/v1/games/" + created->game().id() + "/events";
  const auto after = [&](const std::string& id) {
    return Ask("GET", events + "?fromVersion=1", "", {{"last-event-id", id}});
  };
  const auto waiting = after("1");
  EXPECT_EQ(waiting->header("content-type"), "text/event-stream") << "with nothing yet to say";
  Grpc().Resign(created->game().id(), created->x_token());
  EXPECT_EQ(waiting->ReadEvent().value().id, "2");
  EXPECT_EQ(waiting->ReadEvent().value().name, "end");
  EXPECT_EQ(after("2")->status(), 204);
  EXPECT_EQ(Refusal(after("two")), "400 INVALID_FIELD");

  const std::string owner = R"({"ownerToken": ")" + created->owner_token() + "\"}";
  const std::string cursor = Ask("POST", "/v1/feed", owner)->ReadEvent().value().id;
  const auto feed = Ask("POST", "/v1/feed", owner, {{"last-event-id", cursor}});
  EXPECT_THAT(feed->ReadEvent().value().data, HasSubstr("END_REASON_RESIGNATION"));
  server_->process().Signal(SIGTERM);
  const ServerEvent last = feed->ReadEvent().value();
  EXPECT_EQ(last.name, "error");
  EXPECT_THAT(last.data, HasSubstr("SHUTTING_DOWN"));
  EXPECT_EQ(server_->process().Wait(), 0);
}

TEST_F(Http, OtherPagesAndNamesAreRefusedUnlessTheOperatorGivesThem) {
  Start({"--public_url=https://games.example", "--http_hosts=inner",
         "--http_origins=https://club.example"});
  const auto create = [&](const std::string& header, const std::string& value) {
    return Ask("POST", "/v1/games", "", {{header, value}});
  };
  for (const char* host : {"localhost:1", "[::1]:80", "GAMES.example", "inner:8080"}) {
    EXPECT_EQ(create("host", host)->status(), 200) << host;
  }
  EXPECT_EQ(Refusal(create("host", "games.example.other.example")), "403 BAD_ORIGIN");
  for (const char* origin : {"null", "http://games.example", "http://127.0.0.1:1"}) {
    EXPECT_EQ(Refusal(create("origin", origin)), "403 BAD_ORIGIN") << origin;
  }
  EXPECT_EQ(Refusal(create("sec-fetch-site", "cross-site")), "403 BAD_ORIGIN");
  EXPECT_EQ(create("origin", "http://" + address_)->status(), 200);
  const auto preflight = Ask("OPTIONS", "/v1/games", "", {{"origin", "https://club.example"}});
  EXPECT_EQ(preflight->header("access-control-allow-origin"), "https://club.example");
  EXPECT_THAT(preflight->header("access-control-allow-headers"), HasSubstr("Authorization"));
  ExpectNoStart({"--public_url=games.example"}, "--public_url takes a URL");
}

TEST_F(Http, AFileHasAPolicyAndIsNotSentTwice) {
  Start();
  const auto file = Ask("GET", "/openapi.json");
  EXPECT_THAT(file->header("content-security-policy"), StartsWith("default-src 'none'"));
  EXPECT_EQ(Ask("GET", "/openapi.json", "", {{"if-none-match", file->header("etag")}})->status(),
            304);
  EXPECT_EQ(Ask("GET", "/openapi.json", "", {{"if-none-match", "*"}})->status(), 304);
}

}  // namespace
}  // namespace tictactoe::testing
