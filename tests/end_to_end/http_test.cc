// Routes, bodies, events and origins.
#include <future>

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

TEST_F(Http, AWatchCanBePolled) {
  Start();
  const auto created = Grpc().Create();
  const std::string events = "/v1/games/" + created->game().id() + "/events?fromVersion=";
  const auto poll = [&](const std::string& version, const std::string& seconds) {
    return Ask("GET", events + version, "", {{"prefer", "wait=" + seconds}})->ReadBody();
  };
  Grpc().Move(created->game().id(), created->x_token(), 5);
  EXPECT_THAT(poll("1", "60"), StartsWith("id: 1\n"));
  EXPECT_EQ(poll("3", "0"), "");
  auto waiting = std::async(std::launch::async, poll, "3", "60");
  Grpc().Resign(created->game().id(), created->x_token());
  EXPECT_THAT(waiting.get(), StartsWith("id: 3\n"));
  EXPECT_EQ(CountOf(poll("3", "0"), "event: end"), 1);
}

TEST_F(Http, NoReaderCanTakeALabelForTheEndOfALine) {
  Start();
  const auto created = Grpc().Create("labels {key: 'k' value: 'a\\u2028b\\u2029c\\302\\205d\\ne'}");
  EXPECT_THAT(Ask("GET", "/v1/games/" + created->game().id() + "/events")->ReadEvent().value().data,
              HasSubstr(R"("a\u2028b\u2029c\u0085d\u000ae")"));
}

TEST_F(Http, AGamesPageNamesItsPictureOnlyIfAnyoneMayFetchThat) {
  Start();
  const std::string id = Grpc().Create()->game().id();
  const std::string picture = "/v1/picture?game_id=" + id;
  EXPECT_THAT(Ask("GET", "/?game=" + id)->ReadBody(),
              HasSubstr(R"("og:image" content="http://)" + address_ + picture + '"'));
  EXPECT_EQ(Ask("GET", picture, "", {{"sec-fetch-site", "cross-site"}})->status(), 200);
  EXPECT_THAT(Ask("GET", "/?game=" + id, "", {{"host", "127.0.0.1:\"><b>"}})->ReadBody(),
              ::testing::Not(HasSubstr("<b>")));
  EXPECT_EQ(CountOf(Ask("GET", "/?game=%22%3E")->ReadBody(), "og:"), 0);

  const Scratch folder;
  Start({"--api_key_file=" + folder.Write("keys", "a-key-of-some-length")});
  EXPECT_EQ(CountOf(Ask("GET", "/?game=" + id)->ReadBody(), "og:"), 0);
}

TEST_F(Http, OnlyTheBareBoardCanBeFramedAndOnlyByTheSitesGiven) {
  const auto ancestors = [&](const std::string& target) {
    const std::string policy = Ask("GET", target)->header("content-security-policy");
    return policy.substr(policy.find("frame-ancestors"));
  };
  Start();
  EXPECT_EQ(ancestors("/?game=" + kNoGame + "&embed"), "frame-ancestors 'none'");
  Start({"--http_origins=https://club.example"});
  EXPECT_EQ(ancestors("/?game=" + kNoGame + "&embed"), "frame-ancestors https://club.example");
  EXPECT_EQ(ancestors("/?game=" + kNoGame), "frame-ancestors 'none'");
  EXPECT_EQ(ancestors("/?embed"), "frame-ancestors 'none'");
}

TEST_F(Http, ThePagesFilesAreCompressedAndKeptForEver) {
  Start();
  const std::string page = Ask("GET", "/")->ReadBody();
  const size_t at = page.find("assets/main-");
  const std::string path = "/" + page.substr(at, page.find('"', at) - at);
  const auto plain = Ask("GET", path);
  EXPECT_THAT(plain->header("cache-control"), HasSubstr("immutable"));
  const std::string content = plain->ReadBody();
  for (const std::string encoding : {"br", "gzip"}) {
    const auto packed = Ask("GET", path, "", {{"accept-encoding", "zstd, " + encoding}});
    EXPECT_EQ(packed->header("content-encoding"), encoding);
    EXPECT_LT(packed->ReadBody().size(), content.size() / 2);
    EXPECT_EQ(Execute({"curl", "-s", "--noproxy", "*", "--compressed", "-H",
                       "Accept-Encoding: " + encoding, address_ + path})
                  .output,
              content);
  }
  EXPECT_EQ(Ask("GET", path, "", {{"accept-encoding", "br;q=0"}})->header("content-encoding"), "");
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
