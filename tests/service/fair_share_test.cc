// Who gives way when a supply runs short.
#include "service/base/fair_share.h"

#include "gmock/gmock.h"

namespace tictactoe::service {
namespace {

class FairShareTest : public ::testing::Test {
 protected:
  struct Claim {
    FairShare::Holding holding;
    std::stop_source eviction;
  };

  bool Take(FairShare& share, const std::string& party, int64_t amount = 1) {
    Claim& claim = claims_.emplace_back();
    return share.Take(party, claim.holding, claim.eviction, amount);
  }
  // By their order of asking.
  std::vector<int> Evicted() const {
    std::vector<int> evicted;
    for (int i = 0; const Claim& claim : claims_) {
      if (claim.eviction.stop_requested()) evicted.push_back(i);
      ++i;
    }
    return evicted;
  }

  FairShare places_{4};
  FairShare bytes_{100, FairShare::kEvictOldest};
  std::list<Claim> claims_;
};

TEST_F(FairShareTest, ALonePartyMayHaveItAllAndGivesUpItsNewestToAnother) {
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(Take(places_, "greedy"));
  EXPECT_FALSE(Take(places_, "greedy"));
  EXPECT_TRUE(Take(places_, "other"));
  EXPECT_TRUE(Take(places_, "other"));
  EXPECT_THAT(Evicted(), ::testing::ElementsAre(2, 3));
  EXPECT_FALSE(Take(places_, "other")) << "they are level";
  EXPECT_FALSE(Take(places_, "greedy"));
  claims_.clear();
  EXPECT_EQ(places_.used(), 0);
}

TEST_F(FairShareTest, APartyWithOnlyOneKeepsIt) {
  for (const char* party : {"a", "b", "c", "d"}) EXPECT_TRUE(Take(places_, party));
  EXPECT_FALSE(Take(places_, "e"));
  EXPECT_THAT(Evicted(), ::testing::IsEmpty());
}

TEST_F(FairShareTest, BytesComeFromTheOldestOfWhoeverHasMost) {
  Take(bytes_, "modest", 10);
  for (int i = 0; i < 4; ++i) EXPECT_TRUE(Take(bytes_, "greedy", 30));
  EXPECT_TRUE(Take(bytes_, "modest", 10));
  EXPECT_THAT(Evicted(), ::testing::ElementsAre(1, 2));
  EXPECT_EQ(bytes_.used(), 80);
}

}  // namespace
}  // namespace tictactoe::service
