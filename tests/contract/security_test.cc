// TLS and API keys.
#include <filesystem>

#include "google/protobuf/message.h"
#include "tests/support/fixture.h"
#include "tests/support/rpcs.h"

namespace tictactoe::testing {
namespace {

// The distinct outcomes of an empty request to every RPC that the protos define, streams included.
std::set<std::string> TryEveryRpc(const Api& api) {
  std::set<std::string> outcomes;
  auto& factory = *google::protobuf::MessageFactory::generated_factory();
  for (const google::protobuf::MethodDescriptor* rpc : AllRpcs()) {
    // On the wire, a stream that is refused is a unary call that is refused.
    const std::unique_ptr<google::protobuf::Message> response(
        factory.GetPrototype(rpc->output_type())->New());
    const std::unique_ptr<google::protobuf::Message> request(
        factory.GetPrototype(rpc->input_type())->New());
    // With no fault in it, this stream would last as long as the call's patience.
    if (rpc->name() == "WatchLobby") ParseText(R"(room: "\001")", *request);
    outcomes.insert(api.Call(*request, *response).outcome);
  }
  return outcomes;
}

class Security : public ::testing::Test {
 protected:
  // Writes NAME.pem and NAME.key, a certificate that is its own authority.
  void Certify(const std::string& name) const {
    ASSERT_EQ(Execute({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                       "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=" + name, "-addext",
                       "subjectAltName=IP:127.0.0.1,IP:127.0.0.2", "-out", Path(name + ".pem"),
                       "-keyout", Path(name + ".key")})
                  .code,
              0);
  }
  std::string Path(const std::string& name) const { return folder_ / name; }
  Credentials Tls(const std::string& trusted, const std::string& own = "") const {
    return {"", Contents(Path(trusted + ".pem")), Contents(Path(own + ".pem")),
            Contents(Path(own + ".key"))};
  }
  Ran List(const Server& server, Words flags) const {
    flags.insert(flags.begin(), {Binary("tictactoe"), "list", "--server=" + server.address()});
    return Execute(flags, "", {"XDG_STATE_HOME=" + folder_.path()});
  }

  Scratch folder_;
  const std::string cert_ = "--tls_cert=" + Path("server.pem");
  const std::string key_ = "--tls_key=" + Path("server.key");
};

TEST_F(Security, EveryRpcNeedsAKey) {
  const std::string flag = "--api_key_file=" + folder_.Write("keys",
                                                             "\xEF\xBB\xBF"
                                                             "first\r\n\r\n  second \r\n");
  const Server server({flag});
  for (const char* header : {"", "Bearer", "Bearer ", "Bearer firs", "Bearer first1", "first"}) {
    EXPECT_THAT(TryEveryRpc(Api(server.address(), {header})),
                ElementsAre("UNAUTHENTICATED/BAD_API_KEY"))
        << header;
  }
  for (const char* header : {"Bearer first", "bearer second"}) {
    EXPECT_THAT(TryEveryRpc(Api(server.address(), {header})),
                Not(::testing::Contains(StartsWith("UNA"))));
  }
  EXPECT_THAT(List(server, {}).output, HasSubstr("--api_key_file"));
  EXPECT_EQ(List(server, {flag}).code, 0);
}

TEST_F(Security, ReflectionNeedsAKeyAndHealthDoesNot) {
  REQUIRE_TOOL("grpcurl");
  const Server server({"--api_key_file=" + folder_.Write("keys", "key")});
  const std::string& address = server.address();
  EXPECT_THAT(Execute({"grpcurl", "-plaintext", address, "list"}).output,
              HasSubstr("Unauthenticated"));
  EXPECT_THAT(
      Execute({"grpcurl", "-plaintext", "-H", "authorization: Bearer key", address, "list"}).output,
      HasSubstr("GameService"));
  EXPECT_THAT(
      Execute({"grpcurl", "-plaintext", "-import-path", Source("service/rpc/standard"), "-proto",
               "grpc/health/v1/health.proto", address, "grpc.health.v1.Health/Check"})
          .output,
      HasSubstr("\"SERVING\""));
}

TEST_F(Security, OnlyATrustedProxyMaySpeakPlainHttpAndNotWhereClientsAreChecked) {
  Certify("server");
  const std::string address = "127.0.0.1:" + std::to_string(FreePort());
  // The status without TLS and with it, where 0 is no answer.
  const auto statuses = [&](Words flags) {
    flags.insert(flags.end(), {cert_, key_, "--http_listen=" + address});
    const Server server(flags);
    const HttpAsk secure = {.target = "/", .credentials = Tls("server", "server")};
    return std::pair(HttpCall(address, {.target = "/"}).status(),
                     HttpCall(address, secure).status());
  };
  EXPECT_EQ(statuses({"--trusted_proxies=127.0.0.0/8"}), std::pair(200, 200));
  EXPECT_EQ(statuses({"--trusted_proxies=10.0.0.0/8"}), std::pair(0, 200));
  EXPECT_EQ(statuses({"--trusted_proxies=127.0.0.0/8", "--tls_client_ca=" + Path("server.pem")}),
            std::pair(0, 200));
}

TEST_F(Security, ABadFileIsAnErrorAndNotAnOpenDoor) {
  for (const char* text : {"", "\r\n \n"})
    ExpectNoStart({"--api_key_file=" + folder_.Write("keys", text)}, "holds no key");
  ExpectNoStart({"--api_key_file=" + folder_.Write("keys", "a\nb c")}, "line 2");
  ExpectNoStart({"--api_key_file="}, "cannot use --api_key_file");
  for (const std::string flag : {"TLS_CERT", "TLS_KEY", "TLS_CLIENT_CA"}) {
    ExpectNoStart({}, "is set and empty", {"env", "TICTACTOE_" + flag + "="});
  }
  const std::string example = R"({"callers": [{"name": "a", "keys": ["ANOTHER-KEY"]}]})";
  ExpectNoStart({"--callers_file=" + folder_.Write("callers.json", example)}, "openssl rand");
  ExpectNoStart({cert_, key_}, "No such file");
  Certify("server");
  Certify("other");
  ExpectNoStart({cert_}, "both --tls_cert and --tls_key");
  ExpectNoStart({cert_, "--tls_key=" + Path("other.key")}, "key of --tls_cert");
  ExpectNoStart({cert_, key_, "--tls_client_ca=" + Path("keys")}, "PEM certificates");
}

TEST_F(Security, MutualTlsRefusesEveryRpcWithoutTheRightCertificate) {
  for (const char* name : {"server", "client", "stranger"}) Certify(name);
  const Server server({cert_, key_, "--tls_client_ca=" + Path("client.pem")});
  for (const Credentials& wrong :
       {Credentials(), Tls("server"), Tls("server", "stranger"), Tls("stranger", "client")}) {
    EXPECT_THAT(TryEveryRpc(Api(server.address(), wrong)), ElementsAre("UNAVAILABLE"));
  }
  EXPECT_EQ(Api(server.address(), Tls("server", "client")).Create().outcome, "OK");
  EXPECT_EQ(List(server, {"--tls_ca=" + Path("server.pem"), "--tls_cert=" + Path("client.pem"),
                          "--tls_key=" + Path("client.key")})
                .code,
            0);
  EXPECT_THAT(server.Http("/readyz"), StartsWith("200"));
}

TEST_F(Security, AnHttpConnectionEndsWithCloseNotify) {
  Certify("server");
  const std::string http = "127.0.0.1:" + std::to_string(FreePort());
  const Server server({cert_, key_, "--http_listen=" + http});
  const Ran ran =
      Execute({"openssl", "s_client", "-quiet", "-connect", http}, "GET / HTTP/1.0\r\n\r\n");
  EXPECT_THAT(ran.output, HasSubstr("<script"));
  EXPECT_THAT(ran.output, Not(HasSubstr("unexpected eof")));
}

TEST_F(Security, ARenewedCertificateIsServedWithoutARestart) {
  Certify("server");
  const Server server({cert_, key_});
  EXPECT_EQ(List(server, {"--tls_ca=" + Path("server.pem")}).code, 0);
  Certify("server");
  EXPECT_TRUE(
      Eventually([&] { return Api(server.address(), Tls("server")).Create().outcome == "OK"; }));
}

TEST_F(Security, AFileThatIsEmptyForAWhileLeavesTheLastGoodOneInUse) {
  Certify("server");
  const Credentials trust = Tls("server");
  const std::string ca = folder_.Write("ca.pem", trust.ca);
  Server server({cert_, key_});
  const auto created = Api(server.address(), trust).Create();
  Process watcher({Binary("tictactoe"), "watch", created->game().id(), "--tls_ca=" + ca,
                   "--server=" + server.address()});
  ASSERT_TRUE(watcher.ReadUntil("X vs O"));

  folder_.Write("ca.pem", "");
  folder_.Write("server.pem", "");
  ASSERT_TRUE(server.process().ReadUntil("expected a PEM certificate"));
  folder_.Write("server.pem", trust.ca);
  folder_.Write("server.key", "");
  ASSERT_TRUE(server.process().ReadUntil("key of --tls_cert"));
  EXPECT_EQ(Api(server.address(), trust).Resign(created->game().id(), created->x_token()).outcome,
            "OK");
  EXPECT_EQ(watcher.Wait(), 0);

  for (const Words& flags : {Words{"--tls_ca=" + ca}, Words{"--tls_cert=" + ca, key_}}) {
    const Ran ran = List(server, flags);
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.output, HasSubstr("ca.pem: expected"));
  }
}

TEST_F(Security, SighupRereadsTheKeysAndKeepsTheOldIfTheNewAreBad) {
  Server server({"--api_key_file=" + folder_.Write("keys", "old")});
  const auto outcome = [&](const std::string& key) {
    return Api(server.address(), {"Bearer " + key}).Create().outcome;
  };
  folder_.Write("keys", "");
  server.process().Signal(SIGHUP);
  ASSERT_TRUE(server.process().ReadUntil("keeping the old keys"));
  EXPECT_EQ(outcome("old"), "OK");
  folder_.Write("keys", "new");
  server.process().Signal(SIGHUP);
  ASSERT_TRUE(server.process().ReadUntil("reread the keys"));
  EXPECT_EQ(outcome("old"), "UNAUTHENTICATED/BAD_API_KEY");
  EXPECT_EQ(outcome("new"), "OK");
}

}  // namespace
}  // namespace tictactoe::testing
