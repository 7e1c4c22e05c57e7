// Jobs on two replicas of one store, with loops that the test steps.
#include "service/jobs/jobs.h"

#include "tests/service/games.h"
#include "tests/service/replica.h"

namespace tictactoe::service {
namespace {

using ::testing::ElementsAre;

class Jobs : public ::testing::Test {
 protected:
  Jobs() {
    for (JobRunner& runner : runners_) {
      runner.Add("count", std::bind_front(&Jobs::Count, this));
      runner.Start();
    }
  }
  ~Jobs() override {
    background_.RequestStop();
    PassSeconds(1);
  }

  Task<absl::StatusOr<absl::Time>> Count(const Call& /*call*/, const Job& /*job*/) {
    runs_.push_back(absl::ToInt64Seconds(clock_.elapsed));
    co_return outcome_();
  }

  void Leave(const std::string& kind, int second) {
    const Job job = {kind, "key", kStart + absl::Seconds(second)};
    ASSERT_TRUE(worker_.connection().Write(LeaveJob(job)).ok());
  }
  bool IsLeft(const std::string& kind) {
    return FindJobDue(worker_.connection(), kind, "key").value() != absl::InfinitePast();
  }
  void PassSeconds(int seconds) {
    for (; seconds > 0; --seconds) {
      clock_.elapsed += absl::Seconds(1);
      while (loop_.Step()) {
      }
    }
  }

  SteppedClock clock_;
  Loop loop_{clock_, Loop::kNormal};
  Background background_{loop_};
  SqlWorker worker_{loop_, OpenStore("memory").writers.front(), std::identity()};
  Metrics metrics_;
  std::array<JobRunner, 2> runners_ = {JobRunner(background_, worker_, metrics_, absl::Seconds(1)),
                                       JobRunner(background_, worker_, metrics_, absl::Seconds(1))};
  std::function<absl::StatusOr<absl::Time>()> outcome_ = [] { return JobRunner::kDone; };
  std::vector<int64_t> runs_;
};

TEST_F(Jobs, FailuresAreCountedAndLagGrowsOnlyWhileNoneCanRun) {
  const auto shows = [&](const std::string& sample) {
    return metrics_.Scrape().find(sample + "\n") != std::string::npos;
  };
  outcome_ = [] { return absl::UnavailableError("down"); };
  Leave("count", 1);
  PassSeconds(5);
  EXPECT_TRUE(shows(R"(tictactoe_jobs_total{kind="count",outcome="failed"} 1)"));
  EXPECT_TRUE(shows(R"(tictactoe_job_lag_seconds{kind="count"} 0)"));
  ASSERT_TRUE(worker_.connection().Write({"DROP TABLE jobs"}).ok());
  PassSeconds(7);
  EXPECT_TRUE(shows(R"(tictactoe_job_lag_seconds{kind="count"} 6)"));
}

TEST_F(Jobs, OneRunsOnceAtTheLaterOfItsTimesAndOneWithNoHandlerWaits) {
  Leave("count", 5);
  Leave("count", 3);
  Leave("unknown", 1);
  PassSeconds(30);
  EXPECT_THAT(runs_, ElementsAre(5));
  EXPECT_FALSE(IsLeft("count"));
  EXPECT_TRUE(IsLeft("unknown"));
}

TEST_F(Jobs, OneThatFailsIsTriedAgainWhenItsLeaseEnds) {
  outcome_ = [] { return absl::UnavailableError("not now"); };
  Leave("count", 2);
  PassSeconds(25);
  EXPECT_THAT(runs_, ElementsAre(2, 12, 22));
}

TEST_F(Jobs, OneCanAskToRunAgain) {
  outcome_ = [&] { return runs_.size() < 3 ? clock_.Now() + absl::Seconds(2) : JobRunner::kDone; };
  Leave("count", 2);
  PassSeconds(30);
  EXPECT_THAT(runs_, ElementsAre(2, 4, 6));
}

TEST_F(Jobs, OneThatIsLeftAgainWhileItRunsRunsAgain) {
  outcome_ = [&] {
    if (runs_.size() == 1) Leave("count", 1);
    return JobRunner::kDone;
  };
  Leave("count", 1);
  PassSeconds(30);
  EXPECT_EQ(runs_.size(), 2);
}

}  // namespace
}  // namespace tictactoe::service
