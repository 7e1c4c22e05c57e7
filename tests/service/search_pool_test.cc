// The pool on its real threads, with searches that end only when they are told to.
#include "service/search/search_pool.h"

#include "gmock/gmock.h"
#include "service/game/refusal.h"

namespace tictactoe::service {
namespace {

using namespace std::chrono_literals;

class SearchPoolTest : public ::testing::Test {
 protected:
  struct Asked {
    bool has_ended() const { return result.wait_for(0s) == std::future_status::ready; }

    std::stop_source leaving;
    Call call;
    SearchPool::Request request;
    std::future<absl::StatusOr<SearchResult>> result;
  };

  SearchPoolTest() { loops_.Start(); }
  ~SearchPoolTest() override {
    pool_.Close();
    for (const Asked& asked : asked_) {
      if (asked.result.valid()) asked.result.wait();
    }
    loops_.Stop();
  }

  // Thinks for `length`, by the clock that it is given. It is endless if that is an hour.
  Asked& Ask(const std::string& party, std::chrono::nanoseconds length,
             SteadyTime hurry_at = kNever) {
    const auto search = [length](Searcher& /*searcher*/, const SearchLimits& limits) {
      const auto start = limits.Now();
      while (limits.Now() - start < length && !limits.stop.stop_requested()) {
      }
      return Analysis();
    };
    Asked& asked = asked_.emplace_back();
    asked.call = {.party = party, .stop = asked.leaving.get_token()};
    asked.request = {.search = search, .length = length, .hurry_at = hurry_at};
    asked.result = Launch(pool_.Run(asked.call, asked.request));
    return asked;
  }

  const Clock clock_{};
  Loops loops_{clock_};
  SearchPool pool_{loops_, {.threads = 1, .memory_bytes = 1 << 12}};
  std::list<Asked> asked_;
};

TEST_F(SearchPoolTest, AShortSearchDoesNotWaitForItsOwnPartysLongOnes) {
  for (int i = 0; i < 8; ++i) Ask("one", 1h);
  EXPECT_FALSE(Ask("one", 1ms).result.get().value().cut_short);
  EXPECT_FALSE(asked_.front().has_ended());
}

TEST_F(SearchPoolTest, ALongSearchDoesNotWaitForAnotherPartys) {
  for (int i = 0; i < 8; ++i) Ask("greedy", 1h);
  EXPECT_FALSE(Ask("other", 1100ms).result.get().value().cut_short);
  EXPECT_FALSE(asked_.front().has_ended());
}

TEST_F(SearchPoolTest, AHurriedSearchSaysSo) {
  EXPECT_TRUE(Ask("one", 1h, clock_.After(absl::Milliseconds(20))).result.get().value().cut_short);
}

TEST_F(SearchPoolTest, ACallerWhoLeavesFreesItsLaneAndClosingEndsTheRest) {
  Asked& leaver = Ask("one", 1h);
  Asked& next = Ask("one", 1100ms);
  Asked& last = Ask("one", 1h);
  leaver.leaving.request_stop();
  EXPECT_TRUE(absl::IsCancelled(leaver.result.get().status()));
  EXPECT_TRUE(next.result.get().ok());
  pool_.Close();
  EXPECT_EQ(ReasonName(last.result.get().status()), "SHUTTING_DOWN");
}

}  // namespace
}  // namespace tictactoe::service
