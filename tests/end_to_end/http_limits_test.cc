// Requests that are too large, too slow, too many, or not HTTP.
#include <sys/socket.h>

#include "absl/strings/str_replace.h"
#include "service/base/descriptor.h"
#include "tests/end_to_end/http_fixture.h"

namespace tictactoe::testing {
namespace {

class HttpLimits : public HttpTest {
 protected:
  // All that the server says before it closes the connection.
  std::string SendRaw(const std::string& bytes) const {
    const service::Descriptor connection(Connect(port_));
    send(connection.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return ReadToEnd(connection.get());
  }
};

TEST_F(HttpLimits, ALargeOrDeepRequestIsRefusedWithItsLimit) {
  Start();
  const std::string spaces(64 << 10, ' ');
  EXPECT_EQ(Ask("POST", "/v1/games", spaces)->status(), 200);
  EXPECT_EQ(Refusal(Ask("POST", "/v1/games", spaces + " ")), "413 BAD_HTTP_REQUEST");
  EXPECT_EQ(Ask("POST", "/v1/games", spaces + " ", {{"transfer-encoding", "chunked"}})->status(),
            413);
  EXPECT_THAT(
      SendRaw("POST /v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"),
      HasSubstr("limit of 64 KiB"));
  EXPECT_EQ(Ask("GET", "/", "", {{"x", std::string(17 << 10, 'x')}})->status(), 431);
  EXPECT_THAT(Ask("POST", "/v1/games", std::string(60'000, '['))->ReadBody(), HasSubstr("2,048"));
}

TEST_F(HttpLimits, ManySmallHeadersAreRefusedAndAnAllowedPageCanReadARefusal) {
  Start({"--http_origins=https://club.example"});
  std::string request = "GET / HTTP/1.1\r\n";
  for (int i = 0; i < 101; ++i) request += "a:\r\n";
  EXPECT_THAT(SendRaw(request + "\r\n"), StartsWith("HTTP/1.1 431"));
  const auto large =
      Ask("POST", "/v1/games", std::string(70'000, ' '), {{"origin", "https://club.example"}});
  EXPECT_EQ(large->status(), 413);
  EXPECT_EQ(large->header("access-control-allow-origin"), "https://club.example");
}

TEST_F(HttpLimits, ThePeerComesFromEveryForwardedLineAndFromNoTrailer) {
  Start({"--trusted_proxies=127.0.0.1,10.0.0.1", "--log_level=debug"});
  SendRaw(
      "POST /v1/games HTTP/1.1\r\nHost: localhost\r\n"
      "Connection: close\r\nTransfer-Encoding: chunked\r\n"
      "X-Forwarded-For: 192.0.2.1\r\nX-Forwarded-For: 10.0.0.1\r\n\r\n"
      "2\r\n{}\r\n0\r\nX-Forwarded-For: 192.0.2.2\r\n\r\n");
  EXPECT_THAT(server_->process().ReadUntil("call ended").value(), HasSubstr("192.0.2.1"));
}

TEST_F(HttpLimits, WhatIsNotHttpIsToldSo) {
  Start();
  for (const char* bytes :
       {"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", "\x16\x03\x01\r\n\r\n",
        "POST /v1/games HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: gzip\r\n\r\n",
        "POST /v1/games HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\n{}"}) {
    EXPECT_THAT(SendRaw(bytes), StartsWith("HTTP/1.1 400")) << bytes;
  }
}

TEST_F(HttpLimits, RequestsSentTogetherAreAnsweredInTurnAndAnIdleConnectionIsClosed) {
  Start({"--max_connection_idle=1s"});
  const std::string said = SendRaw(
      "POST /v1/games HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}"
      "GET /none HTTP/1.1\r\nHost: localhost\r\n\r\n");
  EXPECT_THAT(said, StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(said, HasSubstr("HTTP/1.1 404"));
  EXPECT_THAT(SendRaw("POST /v1/games HTTP/1.1\r\nContent-Le"), StartsWith("HTTP/1.1 408"));
}

TEST_F(HttpLimits, TheHostComesFromOneHeaderOrFromAnAbsoluteTarget) {
  Start();
  const auto get = [&](const std::string& target, const std::string& headers) {
    return SendRaw("GET " + target + " HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n");
  };
  const std::string host = "Host: localhost\r\n";
  EXPECT_THAT(get("/", ""), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(get("/", host + host), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(get("http://localhost/v1/position?record=5", host), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(get("http://localhost", host), HasSubstr("<script"));
  EXPECT_THAT(get("http://other.example/", host), StartsWith("HTTP/1.1 403"));
  EXPECT_THAT(SendRaw("GET / HTTP/1.0\r\n\r\n"), HasSubstr("<script"));
}

TEST_F(HttpLimits, HeadGivesTheHeadersOfGetAndNoBody) {
  Start();
  const std::string game = "/v1/games/" + Grpc().Create()->game().id();
  for (const std::string& target : {game, game + "/events", std::string("/")}) {
    const std::string said =
        SendRaw("HEAD " + target + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    EXPECT_THAT(said, StartsWith("HTTP/1.1 200")) << target;
    EXPECT_THAT(said, ::testing::ContainsRegex("\r\nDate: ..., .. ... 2... ..:..:.. GMT\r\n"));
    EXPECT_EQ(said.find("\r\n\r\n"), said.size() - 4) << target;
  }
}

TEST_F(HttpLimits, ACallerWhoSendsFarAheadAndLeavesFreesItsPlace) {
  Start();
  std::string requests;
  while (requests.size() < 20'000) {
    requests += "GET /v1/analysis?record=" + absl::StrReplaceAll(kOutOfTheBook, {{" ", "+"}}) +
                "&timeBudget=5s HTTP/1.1\r\nHost: localhost\r\n\r\n";
  }
  {
    const service::Descriptor connection(Connect(port_));
    send(connection.get(), requests.data(), requests.size(), MSG_NOSIGNAL);
    ASSERT_TRUE(Eventually([&] { return server_->Metric("analysis_queue_depth") == 1; }));
  }
  EXPECT_TRUE(Eventually([&] { return server_->Metric("http_connections") == 0; }));
  EXPECT_EQ(server_->Metric(R"(calls_total{code="OK",method="AnalyzePosition"})"), 0);
}

TEST_F(HttpLimits, AConnectionOverTheLimitIsToldSoUntilOneLeaves) {
  Start({"--max_connections=1"});
  auto held = Ask("GET", "/v1/games/" + kNoGame + "/events?waitForGame=true");
  ASSERT_EQ(held->status(), 200);
  const auto refused = Ask("POST", "/v1/games");
  EXPECT_EQ(refused->status(), 429);
  EXPECT_THAT(refused->ReadBody(), HasSubstr("--max_connections=1"));
  held.reset();
  EXPECT_TRUE(Eventually([&] { return Ask("POST", "/v1/games")->status() == 200; }));
  EXPECT_TRUE(Eventually([&] { return server_->Metric("watchers") == 0; }));
}

TEST_F(HttpLimits, AHalfSentRequestDoesNotHoldUpTheDrain) {
  Start();
  const service::Descriptor idle(Connect(port_));
  const service::Descriptor slow(Connect(port_));
  send(slow.get(), "POST", 4, MSG_NOSIGNAL);
  ASSERT_TRUE(Eventually([&] { return server_->Metric("http_connections") == 2; }));
  EXPECT_EQ(server_->Stop(SIGTERM), 0);
  EXPECT_EQ(ReadToEnd(slow.get()), "") << "it is cut, and not left to time out with a 408";
}

}  // namespace
}  // namespace tictactoe::testing
