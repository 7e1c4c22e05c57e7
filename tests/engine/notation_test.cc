#include "gmock/gmock.h"
#include "tests/support/records.h"
#include "tictactoe/engine/text.h"

namespace tictactoe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string Utf16(const std::u16string& text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Notation, ARecordReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : std::vector<std::string>{
           "53 35 59", "5.3 3-5 5/9", "5:3,35;59\n", "53\t35\r\n\r\n59\r\n", "53\r35\r59",
           "\uFEFF53 35 59", "# Zoë's game\n53 # one\r35#two\n  59", "53\u00A035\u202859",
           "53, 35, 59,", Utf16(u"53 35\r\n# 李雷 \U0001F600\r\n59", false),
           Utf16(u"53 35 59", true)}) {
    const Record record = ReadRecord(text, kUltimate);
    EXPECT_EQ(record.error, "") << text;
    EXPECT_EQ(WriteRecord(record.moves), "53 35 59") << text;
  }
}

TEST(Notation, AnErrorNamesTheMoveItsTextAndTheCause) {
  EXPECT_EQ(ReadRecord("5 1 5", kClassic).error,
            "Move 3, \"5\": Cell 5 is taken by X. Free cells: 2, 3, 4, 6, 7, 8, 9.");
  EXPECT_EQ(ReadRecord("1 3 4 8 7 2", kClassic).error, "Move 6, \"2\": The game is over.");
  EXPECT_THAT(ReadRecord("53 44", kUltimate).error, HasSubstr("Play in board 3."));
  EXPECT_THAT(ReadRecord(std::string(kBoardOneJustWon) + " 15", kUltimate).error,
              HasSubstr("Board 1 is closed: X won it."));
  for (const char* bad : {"0", "10", "abc", "$", "5x", "-5", "99999999999999999999"}) {
    EXPECT_THAT(ReadRecord(bad, kClassic).error, HasSubstr("1 to 9")) << bad;
    EXPECT_THAT(ReadRecord(bad, kUltimate).error, HasSubstr("1 to 9")) << bad;
  }
}

TEST(Notation, AnErrorIsSafeToPrint) {
  EXPECT_THAT(ReadRecord("\033[2J", kClassic).error, HasSubstr("\"\\x1B[2J\""));
}

TEST(Notation, AnOversizedRecordIsRefused) {
  EXPECT_THAT(ReadRecord(std::string(kMaxRecordBytes + 1, ' '), kClassic).error,
              HasSubstr("1 MiB"));
}

TEST(Notation, APromptTakesLooserMoves) {
  for (const char* line : {"53", "5 3", "5,3", "5, 3", " 5.3\r", "3"}) {
    EXPECT_EQ(ReadTypedMove(line, Variant::kUltimate, 5), (Move{5, 3})) << line;
  }
  EXPECT_EQ(ReadTypedMove("3", Variant::kUltimate, 0), std::nullopt);
  EXPECT_EQ(ReadTypedMove("5 3", Variant::kClassic, 0), std::nullopt);
}

TEST(Notation, RowsLookLikeTheGrid) {
  EXPECT_THAT(WriteRows(ReadRecord("1 3 4 8 7", kClassic).position),
              ElementsAre("X.O", "X..", "XO."));
  const std::vector<std::string> rows = WriteRows(ReadRecord("27 79", kUltimate).position);
  EXPECT_EQ(rows[2], "...X.....");
  EXPECT_EQ(rows[8], "..O......");
}

TEST(Notation, UgiSquaresCountFromTheBottomLeft) {
  EXPECT_EQ(WriteUgiMove({7, 7}), "a1");
  EXPECT_EQ(WriteUgiMove({3, 3}), "i9");
  for (const Move move : Position(kUltimate).LegalMoves())
    EXPECT_EQ(ReadUgiMove(WriteUgiMove(move)), move);
  for (const char* bad : {"", "a", "j1", "a0", "a10"}) EXPECT_EQ(ReadUgiMove(bad), std::nullopt);
}

TEST(Text, ControlsAndStrayBytesAreEscapedAndScriptsAreNot) {
  EXPECT_EQ(Printable("Zoë 李雷 \U0001F600"), "Zoë 李雷 \U0001F600");
  EXPECT_EQ(Printable("a\033[0m\n\xC2\x9B\xFF\xC0\x80"),
            "a\\u001b[0m\\u000a\\u009b\\u00ff\\u00c0\\u0080");
  EXPECT_FALSE(IsPrintable(std::string("\xE2\x80") + "\xAE"));  // Right-to-left override.
  EXPECT_EQ(Trim("\u3000 李 雷\t\r"), "李 雷");
  EXPECT_EQ(CountCodePoints("Zoë李"), 4);
}

TEST(Text, OnlyWellFormedUtf8IsRead) {
  EXPECT_EQ(Widen("ëë\U0010FFFF"), L"ëë\U0010FFFF");
  EXPECT_EQ(Narrow(L"aë李\U0001F600"), "aë李\U0001F600");
  EXPECT_EQ(Widen("\xED\xA0\x80"), L"???") << "a surrogate";
  EXPECT_EQ(Widen("\xF4\x90\x80\x80"), L"????") << "past the last code point";
  EXPECT_EQ(Widen("\xE6\x9Dë\xE6"), L"??ë?") << "cut short";
}

}  // namespace
}  // namespace tictactoe::testing
