// One person at several terminals, an opponent who leaves, and an admin.
#include "tests/support/people.h"
#include "tests/terminal/tmux.h"

namespace tictactoe::testing {
namespace {

class TerminalPlayers : public TmuxTest {
 protected:
  TerminalPlayers() : TmuxTest({"--claim_after=2s"}) {}

  Ran Run(const std::string& user, const std::string& words, const std::string& input = "") const {
    return Execute({"sh", "-c", client_ + " " + words}, input,
                   {"XDG_STATE_HOME=" + folder_ / user});
  }
  void Link(const std::string& user, const Someone& someone) const {
    const std::string code = api_.Ask<v1::CreateLinkCodeResponse>(By(someone.token))->code();
    ASSERT_THAT(Run(user, "player login " + code.substr(0, 6) + " " + code.substr(6)).output,
                HasSubstr("is now"));
  }

  const Someone ann_ = NewPlayer(api_, "Annika");
  const Someone bob_ = NewPlayer(api_, "Bob");
};

TEST_F(TerminalPlayers, TheFirstGameMakesAPlayerWhomACodeBringsToAnotherTerminal) {
  EXPECT_THAT(Run("cy", "player link").output, HasSubstr("no player"));
  Open("cy", client_ + " host --name=Cy --clock=3d/move");
  const std::string command = JoinCommand("cy");
  const std::string id = IdIn(command);
  const std::string invitation = command.substr(command.find(id) + 37, 32);
  ASSERT_EQ(api_.Join(id, invitation, By(bob_.token)).outcome, "OK");

  const std::string code =
      Run("cy", "player link").output.substr(std::string("The code is ").size(), 12);
  EXPECT_THAT(Run("laptop", "player login ABCD-ABCD-ABCD").output, HasSubstr("This code is wrong"));
  EXPECT_EQ(
      Run("laptop", "player login 'https://games.example/?view=player#link=" + code + "'").output,
      "This terminal is now Cy.\n");
  EXPECT_THAT(Run("laptop", "list").output,
              HasSubstr("Cy vs Bob  (your turn)\nYour turn in 1 game."));
  Open("laptop", client_ + " resume");
  ASSERT_TRUE(Follow(
      {{"laptop", "3d/move", {}}, {"laptop", "Bob (away)", {"5", "Enter"}}, {"cy", "1.[5]", {}}}));
  EXPECT_THAT(Run("laptop", "player login " + code).output, HasSubstr("player logout` first"));

  EXPECT_EQ(Run("laptop", "player logout others").code, 0);
  EXPECT_TRUE(Shows("cy", "signed out"));
  EXPECT_EQ(Run("laptop", "player rename Cyrus the Second").output,
            api_.Get(id)->game().x().player_id() + " Cyrus the Second\n");
  EXPECT_EQ(Run("laptop", "player logout").output, "Signed out.\n");
  for (const char* user : {"laptop", "cy"})
    EXPECT_THAT(Run(user, "list").output, HasSubstr("no games"));
}

TEST_F(TerminalPlayers, WhoeverComesAfterASigningOutFindsNoWayToTheGames) {
  Link("ann", ann_);
  for (int i = 0; i < 2; ++i) Run("ann", "play --bot=1", "quit\n");
  const auto games = api_.List(By(ann_.token))->games();
  EXPECT_EQ(Run("ann", "delete " + games.at(0).id()).code, 0);
  Run("ann", "player logout");
  EXPECT_EQ(Run("ann", "delete " + games.at(1).id()).code, 1);
  EXPECT_EQ(Run("ann", "export --all").output, "");
}

TEST_F(TerminalPlayers, TheMenuCountsYourTurnsAndPutsThemFirst) {
  Link("ann", ann_);
  const std::string older = NewGameOf(api_, bob_, ann_);
  NewGameOf(api_, bob_, ann_, {}, "variant: VARIANT_ULTIMATE");
  Open("ann", client_);
  ASSERT_TRUE(Shows("ann", "My games"));
  api_.Move(older, bob_.token, 5);
  ASSERT_TRUE(Follow({{"ann", "My games (1)", {"m"}}, {"ann", "Your turn in 1 game.", {}}}));
  EXPECT_THAT(LineAfter("ann", "YOUR TURN"), HasSubstr("Ultimate  X to move"));
  NewGameOf(api_, ann_, bob_);
  EXPECT_TRUE(Follow({{"ann", "Your turn in 2 games.", {"q"}},
                      {"ann", "My games (2)", {"n"}},
                      {"ann", "Annika", {"Down", "Down", "Down", "Down", "Left"}},
                      {"ann", "7d/move", {}}}));
}

TEST_F(TerminalPlayers, AWinIsClaimedFromAnOpponentWhoHasLeft) {
  Link("bob", bob_);
  for (const bool plain : {false, true}) {
    const std::string id = NewGameOf(api_, ann_, bob_, {}, kQuickAndClaimable);
    const auto ann = api_.WatchWith(id, As(ann_.token));
    ASSERT_TRUE(ann->Read());
    Open("bob", client_ + " resume " + id + (plain ? " --plain" : ""));
    ASSERT_TRUE(Shows("bob", plain ? "to move" : "Annika (here)"));
    ann->Cancel();
    EXPECT_TRUE(Follow({{"bob", "Annika (X) has left. You can claim the win.",
                         plain ? Words{"claim", "Enter"} : Words{"c"}},
                        {"bob", "Annika (X) left the game.", {}}}));
    Tmux({"kill-session", "-t", "bob"});
  }
}

TEST_F(TerminalPlayers, AllGamesAreExportedOnceAndAPersonIsAskedBeforeDeletion) {
  Link("ann", ann_);
  const std::string won = NewGameOf(api_, ann_, bob_, {1, 4, 2, 5, 3});
  Run("ann", "play --bot=1", "quit\n");
  Run("ann", "play --x_name=Ann --o_name=Dee", "5\nquit\n");
  const std::string file = Run("ann", "export --all").output;
  EXPECT_EQ(CountOf(file, "[Game "), 3) << file;
  const Ran replayed = Execute({Binary("tictactoe-engine"), "replay", "-"}, file);
  EXPECT_EQ(replayed.code, 0) << replayed.output;

  Open("ann", client_ + " player delete; " + client_ + " player delete");
  EXPECT_TRUE(Follow({{"ann", "type delete", {"yes", "Enter"}},
                      {"ann", "Nothing has changed.\nThis gives up", {"del", "ete", "Enter"}},
                      {"ann", "Deleted.", {}}}));
  EXPECT_TRUE(Eventually([&] { return api_.Get(won)->game().x().name() == "X"; }));
}

TEST(TerminalAdmin, FindsRenamesEndsLinksAndDeletes) {
  const Scratch folder;
  const Server server({"--callers_file=" + folder.Write("callers.json", R"({"callers": [
      {"name": "anyone", "keys": ["the-key-of-anyone"]},
      {"name": "moderator", "keys": ["the-key-of-an-admin"], "admin": true}]})")});
  const Api api(server.address(), {"Bearer the-key-of-anyone"});
  const auto admin = [&](Words words, const std::string& key = "the-key-of-an-admin") {
    words.insert(words.begin(), {Binary("tictactoe"), "--server=" + server.address(),
                                 "--api_key_file=" + folder.Write("key", key), "admin"});
    return Execute(words, "", {"XDG_STATE_HOME=" + folder.path()}).output;
  };
  const Someone rude = NewPlayer(api, "Rude");
  const std::string id = NewGameOf(api, rude, NewPlayer(api, "Bob"), {5});

  EXPECT_THAT(admin({}), HasSubstr("rename PLAYER NAME"));
  EXPECT_THAT(admin({"delete-game", id}, "the-key-of-anyone"), HasSubstr("admin's key"));
  EXPECT_EQ(admin({"players", "ru"}), rude.id + " Rude\n");
  EXPECT_THAT(admin({"games"}), HasSubstr("Rude vs Bob  X=" + rude.id));
  EXPECT_EQ(admin({"rename", "https://games.example/?view=player&player=" + rude.id, "Guest"}),
            rude.id + " Guest\n");
  EXPECT_THAT(admin({"link", rude.id}), HasSubstr("tictactoe player login "));
  EXPECT_THAT(admin({"end", id, "won"}), HasSubstr("x, o, draw or abort"));
  EXPECT_THAT(admin({"end", id, "O"}), HasSubstr("O won"));
  EXPECT_THAT(admin({"delete-player", rude.id}), StartsWith("Deleted"));
  EXPECT_THAT(admin({"delete-game", id}), StartsWith("Deleted"));
  EXPECT_EQ(admin({"games"}) + admin({"players", "g"}), "");
}

}  // namespace
}  // namespace tictactoe::testing
