// What the tests of the real programs share.
#pragma once

#include <gmock/gmock.h>

#include <csignal>
#include <numeric>

#include "tests/support/records.h"
#include "tests/support/server.h"

// Tools that a user may lack are required only in CI.
#define REQUIRE_TOOL(name)                                                                       \
  if (!IsInstalled(name)) {                                                                      \
    ASSERT_EQ(std::getenv("TICTACTOE_REQUIRE_TOOLS"), nullptr) << (name) << " is not installed"; \
    GTEST_SKIP() << (name) << " is not installed";                                               \
  }

namespace tictactoe::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

inline const std::string kOwner = "owner_token: 'the-first-owners-token' ";
inline const std::string kNoGame = "123e4567-e89b-42d3-a456-426614174000";

inline const std::string kAllowAll =
    "allow {draw: true takeback: true rematch: true abort: true adjudication: true} ";

inline std::string As(const std::string& token) { return "seat_token: '" + token + "' "; }

inline std::vector<int> Range(int first, int last) {
  std::vector<int> numbers(last - first + 1);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

inline int CountOf(const std::string& text, const std::string& part) {
  int count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

// Runs `task` on `count` threads, each given its number, and gathers what they return.
template <typename Task>
auto Race(int count, Task task) {
  std::vector<decltype(task(0))> results(count);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int i = 0; i < count; ++i) threads.emplace_back([&, i] { results[i] = task(i); });
  threads.clear();
  return results;
}

// Plays first legal moves, at most `moves` of them, and returns the game.
inline v1::Game PlayOn(const Api& api, const v1::CreateGameResponse& created, int moves = 81) {
  v1::Game game = api.Get(created.game().id())->game();
  while (moves-- > 0 && game.state() == v1::GAME_STATE_IN_PROGRESS) {
    const auto moved = api.MoveOn(created, game);
    EXPECT_EQ(moved.outcome, "OK") << moved.message;
    game = moved->game();
  }
  return game;
}

// A server on SQLite.
class ServerTest : public ::testing::Test {
 protected:
  explicit ServerTest(Words flags = {})
      : server_([&] {
          flags.push_back("--store=sqlite:" + file_);
          return flags;
        }()) {}

  void Restart(int signal) {
    server_.Stop(signal);
    server_.Start();
    api_ = Api(server_.address());
  }

  Scratch folder_;
  const std::string file_ = folder_ / "games.db";
  Server server_;
  Api api_{server_.address()};
};

// The server must not start, and must give its reason in one line.
inline void ExpectNoStart(const Words& flags, const std::string& reason, const Words& prefix = {}) {
  Words command = prefix;
  command.insert(command.end(),
                 {Binary("tictactoe-server"), "--listen=127.0.0.1:0", "--store=memory"});
  command.insert(command.end(), flags.begin(), flags.end());
  const Ran ran = Execute(command);
  EXPECT_EQ(ran.code, 1) << ran.output;
  EXPECT_THAT(ran.output, HasSubstr(reason));
  EXPECT_EQ(CountOf(ran.output, "\n"), 1) << ran.output;
}

}  // namespace tictactoe::testing
