// Offers, rematches, clocks and the feed in the terminal client, through pipes.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class CliAgreements : public ServerTest {
 protected:
  Words Command(Words words) const {
    words.insert(words.begin(), {Binary("tictactoe"), "--server=" + server_.address()});
    return words;
  }
  Ran Play(const std::string& flag, const std::string& input) const {
    return Execute(Command({"play", "--x_name=Ann", "--o_name=Bob", flag}), input, environment_);
  }

  Words environment_ = {"XDG_STATE_HOME=" + folder_.path()};
};

TEST_F(CliAgreements, AScriptGetsOnlyWhatItAsksFor) {
  const Ran plain = Play("--clock=1h", "5\nundo\ndraw\nabort\nresign\nrematch\n");
  EXPECT_EQ(plain.code, 0);
  EXPECT_EQ(CountOf(plain.output, "This game was made without"), 3) << plain.output;
  EXPECT_THAT(Play("--json", "quit\n").output, Not(HasSubstr("allow")));
  EXPECT_THAT(Play("--allow=undo", "").output,
              HasSubstr("--allow: \"undo\" is not draw, takeback"));

  const Ran all = Play("--allow=all", "5\nundo\n1\n2\nabort\ndraw\naccept\nrematch\nabort\n");
  EXPECT_EQ(all.code, 0);
  for (const char* part : {"Ann (X) took a move back.", "Move 2: O played 2.", "cannot be aborted",
                           "The players agreed a draw.", "Bob (X) vs Ann (O)", "No result"}) {
    EXPECT_THAT(all.output, HasSubstr(part));
  }
}

TEST_F(CliAgreements, PipedMovesStillWaitForTheirTurnWhileOffersComeAndGo) {
  const auto made = api_.Create(kAllowAll + "o {open: true}");
  const std::string& id = made->game().id();
  Process guest(Command({"join", id + "." + made->o_invitation()}), environment_);
  guest.Send("1\ndecline\nresign\n");
  const auto await_version = [&](int version) {
    return Eventually([&] { return api_.Get(id)->game().version() == version; });
  };
  ASSERT_TRUE(await_version(2));
  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_DRAW");
  ASSERT_TRUE(guest.ReadUntil("offers a draw"));
  api_.Move(id, made->x_token(), 5);
  ASSERT_TRUE(await_version(5));
  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_TAKEBACK");
  ASSERT_TRUE(await_version(7));
  api_.Move(id, made->x_token(), 9);
  EXPECT_EQ(guest.Wait(), 0);
  EXPECT_EQ(api_.Get(id)->game().record(), "5 1 9");
}

TEST_F(CliAgreements, AWatcherWhoWasAwaySeesTheResultOfAGameSinceDeleted) {
  const auto made = api_.Create(kAllowAll);
  const std::string& id = made->game().id();
  Process watcher(Command({"watch", id}), environment_);
  ASSERT_TRUE(Eventually([&] { return server_.Metric("watchers") == 1; }));
  std::this_thread::sleep_for(std::chrono::milliseconds(200));  // For version 1 to reach it.
  watcher.Signal(SIGSTOP);
  Restart(SIGKILL);
  api_.Do("AbortGame", id, As(made->x_token()));
  api_.Delete(id, made->owner_token());
  watcher.Signal(SIGCONT);
  EXPECT_EQ(watcher.Wait(), 0);
  EXPECT_THAT(watcher.output(), HasSubstr("The game was aborted by "));
}

TEST_F(CliAgreements, ClocksGoByTheServersTime) {
  REQUIRE_TOOL("faketime");
  const std::string id = api_.Create("time_control {initial {seconds: 1770}}")->game().id();
  for (const char* offset : {"+1h", "-20m"}) {
    const Words skewed = SkewedClockEnvironment(offset);
    EXPECT_THAT(Execute(Command({"show", id}), "", skewed).output, HasSubstr("[X 29:"));
    environment_.insert(environment_.end(), skewed.begin(), skewed.end());
    EXPECT_THAT(Play("--clock=1770s", "quit\n").output, HasSubstr("[X 29:"));
    environment_.resize(1);
  }
}

TEST_F(CliAgreements, TheFeedTellsOfEachEvent) {
  Play("--nofeed", "9\nquit\n");
  Play("--feed", "5\nresign\n");
  Process feed(Command({"feed"}), environment_);
  EXPECT_TRUE(feed.ReadUntil(" 1 Created: Ann (X) vs Bob (O)."));
  EXPECT_TRUE(feed.ReadUntil(" 2 Ann (X) played 5."));
  EXPECT_TRUE(feed.ReadUntil(" 3 Bob (O) resigned. Ann wins."));
  Restart(SIGKILL);
  Play("--feed", "7\nquit\n");
  EXPECT_TRUE(feed.ReadUntil(" 2 Ann (X) played 7."));
  EXPECT_EQ(CountOf(feed.output(), "played"), 2);
}

}  // namespace
}  // namespace tictactoe::testing
