// The sample client, with its input and output piped.
#include <filesystem>

#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

using ::testing::EndsWith;

class Prompt : public ServerTest {
 protected:
  Words Environment(const std::string& user = "ann") const {
    return {"TICTACTOE_SERVER=" + server_.address(), "XDG_STATE_HOME=" + folder_ / user};
  }
  Ran Client(Words words, const std::string& input = "", const std::string& user = "ann") const {
    words.insert(words.begin(), Binary("tictactoe"));
    return Execute(words, input, Environment(user));
  }
  static std::string IdIn(const Ran& ran) {
    return ran.output.substr(ran.output.find("Game ") + 5, 36);
  }
};

TEST_F(Prompt, BadInputIsExplainedAndTheSamePlayerAskedAgain) {
  const Ran ran = Client({"play"},
                         "Zoë\r\n李雷\r\n0\n10\nabc\n$\n5x\n12345678901234567890\n\n-1\n\xff\n"
                         "1\r\n1\n3\n 4 \n8\n7");
  EXPECT_EQ(ran.code, 0);
  EXPECT_EQ(CountOf(ran.output, "1 to 9"), 9) << ran.output;
  EXPECT_EQ(CountOf(ran.output, "taken"), 1);
  EXPECT_EQ(CountOf(ran.output, "Zoë (X), your cell"), 12);
  EXPECT_EQ(CountOf(ran.output, "李雷 (O), your cell"), 3);
  EXPECT_EQ(CountOf(ran.output, "\033"), 0);
  EXPECT_THAT(ran.output, EndsWith("Three in a line: 1-4-7.\nZoë wins\n"));
}

TEST_F(Prompt, AFullBoardIsADraw) {
  EXPECT_THAT(Client({"play", "--x_name=A", "--o_name=B"}, "1\n2\n3\n5\n4\n6\n8\n7\n9\n").output,
              EndsWith("draw\n"));
}

TEST_F(Prompt, InputThatEndsEarlySaysHowToResume) {
  for (const char* input : {"", "Ann\n"}) EXPECT_EQ(Client({"play"}, input).code, 1);
  const Ran first = Client({"play"}, "Ann\nBob\n1\n3\n");
  EXPECT_EQ(first.code, 1);
  EXPECT_THAT(first.output, EndsWith(" resume " + IdIn(first) + "\n"));
  Restart(SIGKILL);
  EXPECT_THAT(Client({"resume", IdIn(first)}, "", "eve").output, HasSubstr("no such seat"));
  EXPECT_THAT(Client({"resume", IdIn(first)}, "4\n8\n7\n").output, EndsWith("Ann wins\n"));

  int secrets = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder_ / "ann/tictactoe/secrets")) {
    EXPECT_EQ(static_cast<int>(file.status().permissions()), 0600) << file;
    ++secrets;
  }
  EXPECT_EQ(secrets, 3);
}

TEST_F(Prompt, UltimateTakesEverySpellingOfAMove) {
  const Ran ran =
      Client({"play", "--variant=ultimate"}, "A\nB\n5\n5 3\n3,1\n2\n99\n2.5\nhelp\nquit\n");
  EXPECT_EQ(ran.code, 0);
  EXPECT_EQ(api_.Get(IdIn(ran))->game().record(), "53 31 12 25");
  EXPECT_THAT(Client({"show", IdIn(ran)}).output, EndsWith("A (X) to move in board 5\n"));
}

TEST_F(Prompt, ABotPlaysAndAHintHelps) {
  const Ran ran = Client({"play", "--bot=10", "--as=o", "--opening=1 3 4 8"});
  EXPECT_THAT(ran.output, EndsWith("Bot level 10 wins\n"));
  EXPECT_THAT(Client({"play", "--bot=1", "--opening=1 3 4 8"}, "hint\nresign\n").output,
              HasSubstr("Best move: 7 (a forced win)"));
  EXPECT_THAT(Client({"analyze", IdIn(ran)}).output,
              HasSubstr("O lost the game at move 2, by playing 3.\nBest move: 5"));
  EXPECT_THAT(Client({"analyze", "-"}, "1,3\r\n4 8").output, StartsWith("Best move: 7"));
}

TEST_F(Prompt, GamesAreListedAndDeleted) {
  const std::string id = IdIn(Client({"play"}, "Ann\nBob\nresign\n"));
  EXPECT_EQ(Client({"list"}).output, id + " classic  O won     Ann vs Bob\n");
  EXPECT_EQ(Execute({"jq", "-r", ".winner"}, Client({"list", "--json"}).output).output, "MARK_O\n");
  EXPECT_EQ(Client({"delete", id}, "", "eve").code, 1);
  EXPECT_EQ(Client({"delete", id}).code, 0);
  EXPECT_THAT(Client({"show", id}).output, HasSubstr("No game has this id"));
}

TEST_F(Prompt, APlayerAtThePromptHearsOfATimeout) {
  Process client({Binary("tictactoe"), "play", "--bot=1", "--clock=200ms/move"}, Environment());
  EXPECT_EQ(client.ReadUntil("X ran out"), " of time.");
  EXPECT_EQ(client.Wait(), 0);
}

TEST_F(Prompt, ANameCannotCarryAnEscapeSequence) {
  const Ran ran = Client({"play"}, "\033[2J\nA\u009b2J\nAnn\nBob\nquit\n");
  EXPECT_EQ(CountOf(ran.output, "no control characters"), 2);
  EXPECT_EQ(CountOf(ran.output, "\033") + CountOf(ran.output, "\u009b"), 0);
}

TEST_F(Prompt, WithNoServerItSaysHowToStartOne) {
  server_.Stop(SIGTERM);
  const Ran ran = Client({"play"}, "Ann\nBob\n");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.output, HasSubstr("deploy/run"));
}

}  // namespace
}  // namespace tictactoe::testing
