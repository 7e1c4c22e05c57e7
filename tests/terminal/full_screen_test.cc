// Games on the full screen.
#include "absl/strings/str_cat.h"
#include "tests/terminal/tmux.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::testing {
namespace {

class FullScreen : public TmuxTest {
 protected:
  void OpenBoth(const std::string& flags) const {
    Open("ann", client_ + " host --name=Ann " + flags);
    Open("bob", JoinCommand("ann") + " --name=Bob");
  }

  // Goes to the top left corner of where the cursor may be, and from there to `move`.
  static Words ArrowsTo(const Position& position, Move move) {
    const bool confined = Count(position.playable_boards()) == 1;
    const Place place = PlaceOf(confined ? MoveAt(1, move.cell) : move);
    Words keys(confined ? 2 : 8, "Up");
    keys.insert(keys.end(), confined ? 2 : 8, "Left");
    keys.insert(keys.end(), place.row, "Down");
    keys.insert(keys.end(), place.column, "Right");
    keys.emplace_back("Enter");
    return keys;
  }

  const std::string shared_ = client_ + " play --x_name=Ann --o_name=Bob ";
};

TEST_F(FullScreen, ClassicIsPlayedToTheEndByArrowsAndThenReviewed) {
  Open("ann", shared_);
  ASSERT_TRUE(Follow({
      {"ann", "Enter plays 5.", {"Up", "Left", "Enter"}},
      {"ann", "1.[1]", {"Up", "Up", "Left", "Left"}},
      {"ann", "Cell 1 is taken by X.", {"Enter", "Right", "Right", "Enter"}},
      {"ann", "[3]", {"Up", "Up", "Left", "Left", "Down", "Enter"}},
      {"ann", "3.[4]", {"Down", "Down", "Left", "Left", "Right", "Enter"}},
      {"ann", "[8]", {"Down", "Down", "Left", "Left", "Enter"}},
      {"ann", "Ann wins. Three in a line: 1-4-7.", {"v"}},
      {"ann", "3??", {"n"}},
      {"ann", "Move 2 of 5: Bob (O) played 3.", {}},
      {"ann", "Blunder. Best move: 5", {"End"}},
      {"ann", "Move 5 of 5", {"q"}},
      {"ann", "r rematch", {"q"}},
      {"ann", "Ann wins\nexit 0", {}},
  }));
  EXPECT_EQ(GameOf("ann").record(), "1 3 4 8 7");
}

TEST_F(FullScreen, UltimateIsPlayedToTheEndByArrows) {
  Open("ann", shared_ + "--variant=ultimate");
  ASSERT_TRUE(Shows("ann", "Ann (X): your move, in any open board."));
  std::vector<Move> moves;
  Position position({Variant::kUltimate});
  for (; !position.over(); position.Play(moves.back())) {
    const MoveList legal = position.LegalMoves();
    moves.push_back(legal[position.moves_played() * 7 % legal.size()]);
    Press("ann", ArrowsTo(position, moves.back()));
    ASSERT_TRUE(Shows("ann", "[" + WriteMove(moves.back()) + "]"));
  }
  ASSERT_TRUE(Shows("ann", "v review"));
  EXPECT_EQ(GameOf("ann").record(), WriteRecord(moves));
}

TEST_F(FullScreen, ItShowsWhereAMoveMayGoAndWhereItSendsTheOpponent) {
  Open("ann", shared_ + "--variant=ultimate --opening='12 21 13 31 11 52'");
  ASSERT_TRUE(Shows("ann", "q leave"));
  for (const char* part : {"┏━━━ 2 ━━━┓", "X won", "[O]", ">5<", "╭╌╌╌ 5 ╌╌╌╮", "╰╌ reply ╌╯",
                           "Enter plays 25, and sends Bob (O) to board 5."}) {
    EXPECT_EQ(CountOf(Screen("ann"), part), 1) << part << Screen("ann");
  }
}

TEST_F(FullScreen, LettersDigitsAndTheMouseAllMakeMoves) {
  Open("ann", "TERM=xterm-256color " + shared_ + "--variant=ultimate");
  ASSERT_TRUE(Follow({
      {"ann", "Enter plays 55", {"5"}},
      {"ann", "Board 5. Now type the cell.", {"Space", "3", "Enter"}},
      {"ann", "in board 3.", {"1", "Enter"}},
      {"ann", "in board 1.", {"12", "Enter"}},
      {"ann", "in board 2.", {"99", "Enter"}},
      {"ann", "did not send you to board 9", {"Escape"}},
      {"ann", "Enter plays 25", {"k", "l", "j", "j", "h", "Space"}},
      {"ann", "in board 8.", {}},
  }));
  Click("ann", "7  8  9");
  ASSERT_TRUE(Shows("ann", "in board 7."));
  Click("ann", "r resign");
  EXPECT_TRUE(Shows("ann", "Resign the game as Bob (O)?"));
  EXPECT_EQ(GameOf("ann").record(), "53 31 12 28 87");
}

TEST_F(FullScreen, TwoTerminalsGoThroughOffersATakebackAndARematch) {
  OpenBoth("");
  ASSERT_TRUE(Shows("ann", "Ann (X): your move."));
  Open("cat", client_ + " watch " + GameOf("ann").id());
  ASSERT_TRUE(Shows("bob", "Ann (X) to move"));
  EXPECT_EQ(Ask("bob", "#{window_bell_flag}"), "0");
  Type("ann", "5");
  EXPECT_TRUE(Eventually([&] { return Ask("bob", "#{window_bell_flag}") == "1"; }));
  ASSERT_TRUE(Follow({
      {"ann", "Bob (O) to move", {"u"}},
      {"cat", "Ann (X) asks to take a move back.", {}},
      {"bob", "Ann (X) asks to take a move back. Accept? (y/n)", {"y"}},
      {"ann", "Ann (X) took a move back.", {"1", "Enter"}},
      {"bob", "1.[1]", {"d"}},
      {"bob", "Offer a draw?", {"y"}},
      {"ann", "Bob (O) offers a draw.", {"n"}},
      {"bob", "Ann (X) declined the draw.", {"r"}},
      {"bob", "Resign the game as Bob (O)?", {"n", "2", "Enter"}},
      {"ann", "[2]", {"d"}},
      {"ann", "Offer a draw?", {"y"}},
      {"bob", "Ann (X) offers a draw.", {"y"}},
      {"ann", "It is a draw. The players agreed a draw.", {"r"}},
      {"ann", "Waiting for Bob (X) to join", {}},
      {"bob", "Your opponent wants a rematch.", {"r"}},
      {"cat", "There is a rematch.", {"r"}},
      {"bob", "Bob (X): your move.", {"r"}},
      {"bob", "Resign the game as Bob (X)?", {"y"}},
      {"cat", "Ann wins. Bob (X) resigned.", {}},
      {"ann", "Ann wins. Bob (X) resigned.", {"q"}},
      {"ann", "exit 0", {}},
  }));
  EXPECT_EQ(CountOf(Screen("cat"), "Accept?"), 0);
}

TEST_F(FullScreen, APasteIsNeverKeysAndNoQuestionTakesAnAnswerBeforeItIsSeen) {
  Open("ann", shared_);
  ASSERT_TRUE(Shows("ann", "q leave"));
  Read();
  Paste("ann", "try again tomorrow\n5\n");
  Press("ann", {"1", "Enter", "Enter"});
  ASSERT_TRUE(Follow({{"ann", "1.[1]", {"r", "y"}},
                      {"ann", "Resign the game as Bob (O)?", {"n", "9", "Enter"}},
                      {"ann", "[9]", {}}}));
  EXPECT_EQ(GameOf("ann").record(), "1 9");
}

TEST_F(FullScreen, AnAnswerDoesNotLandOnAnOfferThatHasJustTakenAnothersPlace) {
  const auto made = api_.Create(kAllowAll + "o {open: true}");
  const std::string& id = made->game().id();
  Open("bob", client_ + " join " + id + "." + made->o_invitation());
  ASSERT_TRUE(Shows("bob", "X to move"));
  api_.Move(id, made->x_token(), 5);
  ASSERT_TRUE(Follow({{"bob", "your move", {"1", "Enter"}}, {"bob", "X to move", {}}}));
  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_TAKEBACK");
  ASSERT_TRUE(Shows("bob", "X asks to take a move back, and the reply."));
  Read();
  // While the client stands still, the offer changes and the key is pressed.
  const std::string client = Execute({"pgrep", "-P", Ask("bob", "#{pane_pid}")}).output;
  kill(std::stoi(client), SIGSTOP);
  api_.Move(id, made->x_token(), 9);
  api_.Do("MakeOffer", id, As(made->x_token()) + "kind: OFFER_KIND_DRAW");
  Press("bob", {"y"});
  kill(std::stoi(client), SIGCONT);
  ASSERT_TRUE(Follow({{"bob", "X offers a draw.", {"n"}}, {"bob", "declined the draw", {}}}));
  EXPECT_EQ(api_.Get(id)->game().record(), "5 1 9");
}

TEST_F(FullScreen, ARematchThatIsWithdrawnCanBeAskedForAgain) {
  OpenBoth("");
  ASSERT_TRUE(Follow({
      {"ann", "Ann (X): your move.", {"a"}},
      {"ann", "Call the game off", {"y"}},
      {"bob", "The game was aborted by Ann (X).", {}},
      {"ann", "r rematch", {"r"}},
      {"ann", "Waiting for Bob (X) to join", {"a"}},
      {"ann", "Call the game off", {"y"}},
      {"bob", "The rematch was called off", {"r"}},
      {"ann", "Your opponent wants a rematch.", {"r"}},
      {"bob", "Bob (X): your move.", {}},
  }));
}

TEST_F(FullScreen, ItShowsALostServerAndCarriesOnWhenThatIsBack) {
  OpenBoth("--clock=5m+3s");
  ASSERT_TRUE(Follow({{"ann", "04:", {"1", "Enter"}}, {"bob", "Bob (O): your move.", {}}}));
  server_.Stop(SIGKILL);
  ASSERT_TRUE(Follow({
      {"ann", "Lost the server; reconnecting", {}},
      {"bob", "Lost the server; reconnecting", {"3", "Enter", "Down"}},
      {"bob", "Enter plays 6.", {}},
  }));
  server_.Start();
  ASSERT_TRUE(Follow({{"ann", "[3]", {"4", "Enter"}}, {"bob", "3.[4]", {}}}));
  EXPECT_EQ(CountOf(Screen("ann") + Screen("bob"), "Lost"), 0);

  server_.Stop(SIGKILL);
  EXPECT_TRUE(Follow({{"bob", "Lost the server", {"8", "Enter", "q"}}, {"bob", "exit 0", {}}}));
  server_.Start();
}

TEST_F(FullScreen, ItFollowsAResizeAndSaysWhenTheWindowIsTooSmall) {
  Open("ann", shared_);
  ASSERT_TRUE(Shows("ann", "q leave"));
  Tmux({"resize-window", "-t", "ann:", "-x40", "-y10"});
  ASSERT_TRUE(Shows("ann", "The window is too small."));
  EXPECT_TRUE(Shows("ann", "It is 40x10, and needs 80x22."));
  Tmux({"resize-window", "-t", "ann:", "-x120", "-y40"});
  ASSERT_TRUE(Shows("ann", "\n" + std::string(22, ' ') + "Ann (X): your move."));
  Tmux({"resize-window", "-t", "ann:", "-x80", "-y22"});
  ASSERT_TRUE(Shows("ann", "\n  Ann (X): your move."));
  Type("ann", "9");
  EXPECT_TRUE(Follow({{"ann", "1.[9]", {}}, {"ann", "last move", {}}, {"ann", "q leave", {}}}));
}

TEST_F(FullScreen, ItFallsBackToAsciiAndHonoursNoColor) {
  const std::string play =
      client_ + " play --x_name=Zoë --o_name=李雷 --opening='12 21 13 31 11 52'";
  Open("c", "LANG=C " + play);
  Open("ascii", "NO_COLOR=1 " + play + " --ascii");
  for (const char* user : {"c", "ascii"}) {
    ASSERT_TRUE(Shows(user, "q leave"));
    for (const char* part :
         {"#=== 2 ===#", "X won", "[O]", ">5<", "Zo? (X): your move", "Arrows Enter play"}) {
      EXPECT_EQ(CountOf(Screen(user), part), 1) << part << Screen(user);
    }
    EXPECT_TRUE(std::ranges::all_of(Screen(user), absl::ascii_isascii)) << Screen(user);
    Press(user, {"Down", "Enter"});
    EXPECT_TRUE(Shows(user, "[28]"));
  }
  EXPECT_GT(CountOf(Screen("c", "-pe"), "\033[3"), 0);
  for (const char* colour : {"\033[31m", "\033[33m", "\033[35m", "\033[36m"}) {
    EXPECT_EQ(CountOf(Screen("ascii", "-pe"), colour), 0);
  }
}

TEST_F(FullScreen, WideAndCombiningNamesKeepToTheirColumns) {
  std::string wide;
  for (int i = 0; i < 64; ++i) wide += "李";
  const std::string combining = "\u0301Zoe\u0308\u0301\u0302\u0303\u200d\ufe0fy";
  const auto made = api_.Create(absl::StrCat("x {name: '", wide, "'} o {name: '", combining,
                                             "'} time_control {initial {seconds: 1770}}"));
  Open("cat", client_ + " watch " + made->game().id());
  ASSERT_TRUE(Shows("cat", "q leave"));
  // A name and its note have the 25 columns between its mark and its clock.
  EXPECT_TRUE(Shows("cat", "X  " + wide.substr(0, 8 * std::strlen("李")) + "… (away)  29:"));
  EXPECT_TRUE(Shows("cat", "O  Zoe\u0308\u0301y (away)" + std::string(15, ' ') + "29:30"));
  EXPECT_TRUE(Shows("cat", "… (X) to move"));
}

TEST_F(FullScreen, AHintIsOfferedExceptInATimedGameBetweenPeople) {
  Open("bot", client_ + " play --bot=1 --clock=1h --opening='1 3 4 8'");
  EXPECT_TRUE(Follow({{"bot", "i hint", {"i"}},
                      {"bot", "Best move: 7 (a forced win).", {"Enter"}},
                      {"bot", "Three in a line: 1-4-7.", {}}}));
  Open("people", shared_ + "--clock=1h --opening='1 3 4 8'");
  ASSERT_TRUE(Shows("people", "q leave"));
  EXPECT_EQ(CountOf(Screen("people"), "hint"), 0);
  // A hint would move the cursor to 7 before Enter was taken.
  EXPECT_TRUE(Follow({{"people", "Enter plays 5.", {"i", "Enter"}}, {"people", "5.[5]", {}}}));
}

}  // namespace
}  // namespace tictactoe::testing
