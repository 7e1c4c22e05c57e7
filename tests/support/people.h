// What the tests of players share.
#pragma once

#include "tests/support/fixture.h"
#include "tests/support/postgres.h"

namespace tictactoe::testing {

inline const std::string kBadToken = "PERMISSION_DENIED/BAD_TOKEN";
inline const std::string kQuickAndClaimable =
    "time_control {initial {seconds: 1800}} allow {claim: true} ";

inline std::string By(const std::string& token) { return "player_token: '" + token + "' "; }
inline std::string Named(const std::string& id) { return "player_id: '" + id + "' "; }

struct Someone {
  std::string token;
  std::string id;
};

inline Someone NewPlayer(const Api& api, const std::string& name, bool engine = false) {
  static std::atomic<int> made = 0;
  const std::string token = "the token of device " + std::to_string(++made) + " & more";
  const auto created = api.Ask<v1::CreatePlayerResponse>(By(token) + "name: '" + name +
                                                         (engine ? "' engine: true" : "'"));
  EXPECT_EQ(created.outcome, "OK") << created.message;
  return {token, created->profile().id()};
}

// Gives the token of one more device of theirs.
inline std::string NewDevice(const Api& api, const std::string& token) {
  static std::atomic<int> made = 0;
  const std::string other = "the linked token " + std::to_string(++made) + ".";
  const std::string code = api.Ask<v1::CreateLinkCodeResponse>(By(token))->code();
  EXPECT_EQ(api.Ask<v1::RedeemLinkCodeResponse>(By(other) + "code: '" + code + "'").outcome, "OK");
  return other;
}

// Gives the game's id. `moves` are played in turn.
inline std::string NewGameOf(const Api& api, const Someone& x, const Someone& o,
                             const std::vector<int>& moves = {}, const std::string& rest = "") {
  const auto created = api.Create("x {" + By(x.token) + "} o {" + By(o.token) + "} " + rest);
  EXPECT_EQ(created.outcome, "OK") << created.message;
  for (size_t i = 0; i < moves.size(); ++i) {
    EXPECT_EQ(api.Move(created->game().id(), (i % 2 == 0 ? x : o).token, moves[i]).outcome, "OK");
  }
  return created->game().id();
}

// The first message from now on that is `wanted`. Nothing if the stream ends first.
template <typename Response, typename Wanted>
std::optional<Response> ReadUntil(Stream<Response>& stream, const Wanted& wanted) {
  while (std::optional<Response> message = stream.Read()) {
    if (wanted(*message)) return message;
  }
  return std::nullopt;
}

// Waits until the player's rating in classic comes from that many games.
inline v1::Rating AwaitRating(const Api& api, const Someone& player, int games) {
  v1::Rating rating;
  EXPECT_TRUE(Eventually([&] {
    const v1::Profile profile = api.Ask<v1::GetPlayerResponse>(Named(player.id))->profile();
    rating = profile.ratings().empty() ? v1::Rating() : profile.ratings(0);
    return rating.games() == games;
  }));
  return rating;
}

inline std::optional<v1::Presence> AwaitPresence(GameStream& stream, bool x, bool o) {
  const auto message = ReadUntil(stream, [&](const v1::WatchGameResponse& each) {
    return each.has_presence() && each.presence().x() == x && each.presence().o() == o;
  });
  return message ? std::optional(message->presence()) : std::nullopt;
}

// A server on each store in turn, with a key for anyone and a key for an admin.
class OnEachStore : public ::testing::TestWithParam<std::string> {
 protected:
  explicit OnEachStore(std::string claim_after = "1m") : claim_after_(std::move(claim_after)) {}

  bool on_sqlite() const { return GetParam() == "sqlite"; }

  const std::string claim_after_;
  Scratch folder_;
  const std::string file_ = folder_ / "games.db";
  const std::string store_ =
      on_sqlite() ? "sqlite:" + file_ : Postgres::Shared().Url(Postgres::Shared().NewDatabase());
  const std::string callers_ = folder_.Write("callers.json", R"({"callers": [
      {"name": "anyone", "keys": ["the-key-of-anyone"]},
      {"name": "moderator", "keys": ["the-key-of-an-admin"], "admin": true}]})");
  Server server_{{"--store=" + store_, "--callers_file=" + callers_, "--poll_interval=50ms",
                  "--public_url=http://games.example", "--claim_after=" + claim_after_}};
  Api api_{server_.address(), {"Bearer the-key-of-anyone"}};
  Api admin_{server_.address(), {"Bearer the-key-of-an-admin"}};
  const Someone ann_ = NewPlayer(api_, "Annika Quist");
  const Someone bob_ = NewPlayer(api_, "Bob");
};

#define RUN_ON_EACH_STORE(suite)                                             \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::Values("sqlite", "postgres"), \
                           [](const auto& store) { return store.param; })

}  // namespace tictactoe::testing
