// Tasks, loops and queues, stepped by hand.
#include "gmock/gmock.h"
#include "service/base/batch_queue.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;

struct HandClock final : Clock {
  SteadyTime SteadyNow() const override { return now; }
  SteadyTime now;
};

template <typename T>
bool IsReady(const std::future<T>& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

class LoopTest : public ::testing::Test {
 protected:
  void RunUntil(int seconds) {
    clock_.now = SteadyTime(std::chrono::seconds(seconds));
    while (loop_.Step()) {
    }
  }
  Task<> Sleep(int seconds, std::stop_token stop = {}) {
    co_await alarm_.Wait(SteadyTime(std::chrono::seconds(seconds)), stop);
  }

  HandClock clock_;
  Loop loop_{clock_, Loop::kNormal};
  Alarm alarm_{loop_};
};

Task<int> One() { co_return 1; }

Task<int> CountTo(int count) {
  int sum = 0;
  while (sum < count) sum += co_await One();
  co_return sum;
}

Task<> Hold(std::shared_ptr<int> /*held*/, Task<> until) { co_await until; }

TEST(Task, WaitsThatEndAtOnceUseNoStack) { EXPECT_EQ(Launch(CountTo(300'000)).get(), 300'000); }

TEST_F(LoopTest, AGroupEndsWithItsLastTaskAndHasThenFreedTheirArguments) {
  const auto held = std::make_shared<int>();
  TaskGroup group;
  group.Spawn(Hold(held, Sleep(5)));
  const std::future<void> joined = Launch(group.Join());
  RunUntil(4);
  EXPECT_FALSE(IsReady(joined));
  EXPECT_EQ(held.use_count(), 2);
  RunUntil(5);
  EXPECT_TRUE(IsReady(joined));
  EXPECT_EQ(held.use_count(), 1);
}

TEST_F(LoopTest, ARingBeforeTheWaitIsKeptForItAndForItAlone) {
  alarm_.Ring();
  const std::future<void> first = Launch(Sleep(9));
  RunUntil(0);
  EXPECT_TRUE(IsReady(first));
  const std::future<void> second = Launch(Sleep(9));
  alarm_.RingBy(SteadyTime(std::chrono::seconds(3)));
  RunUntil(2);
  EXPECT_FALSE(IsReady(second));
  RunUntil(3);
  EXPECT_TRUE(IsReady(second));
}

TEST_F(LoopTest, ASleepEndsWhenItsCallerLeaves) {
  std::stop_source caller;
  const std::future<void> woke = Launch(Sleep(9, caller.get_token()));
  caller.request_stop();
  RunUntil(0);
  EXPECT_TRUE(IsReady(woke));
}

TEST_F(LoopTest, QueuedWorkIsDroppedWithItsCallerButWorkBegunIsFinished) {
  std::stop_source leaves_early;
  std::stop_source leaves_late;
  std::vector<int> served;
  BatchQueue<int, int> queue(loop_, 8, [&](BatchQueue<int, int>::Batch batch) {
    leaves_late.request_stop();
    for (auto* request : batch) request->result = served.emplace_back(request->input);
    return absl::OkStatus();
  });
  const std::array<Call, 3> calls = {{{.stop = leaves_early.get_token()},
                                      {.deadline = SteadyTime(std::chrono::seconds(1))},
                                      {.stop = leaves_late.get_token()}}};
  const std::array inputs = {1, 2, 3};
  auto cancelled = Launch(queue.Submit(calls[0], inputs[0]));
  auto expired = Launch(queue.Submit(calls[1], inputs[1]));
  auto begun = Launch(queue.Submit(calls[2], inputs[2]));
  leaves_early.request_stop();
  EXPECT_TRUE(IsReady(cancelled));
  RunUntil(1);
  EXPECT_TRUE(absl::IsCancelled(cancelled.get().status()));
  EXPECT_TRUE(absl::IsDeadlineExceeded(expired.get().status()));
  EXPECT_EQ(begun.get().value(), 3);
  EXPECT_THAT(served, ElementsAre(3));
}

}  // namespace
}  // namespace tictactoe::service
