// DrawBoard.
#include "tests/support/fixture.h"

namespace tictactoe::testing {
namespace {

class Pictures : public ServerTest {
 protected:
  Reply<v1::DrawBoardResponse> Draw(const std::string& request) const {
    v1::DrawBoardResponse response;
    return {api_.Call(Text<v1::DrawBoardRequest>(request), response), response};
  }
};

TEST_F(Pictures, AGameAndItsRecordAreDrawnAlike) {
  const std::string id = api_.Create("variant: VARIANT_ULTIMATE opening: '55 53'")->game().id();
  const auto game = Draw("game_id: '" + id + "'");
  EXPECT_EQ(game->content_type(), "image/png");
  EXPECT_THAT(game->data(), StartsWith("\x89PNG"));
  EXPECT_EQ(Draw("record: '55 53'")->data(), game->data());
  EXPECT_NE(Draw("record: '55 51'")->data(), game->data());
}

TEST_F(Pictures, AnSvgHasARingForEachO) {
  const auto svg = Draw("position: 'xo.xo.... x' format: PICTURE_FORMAT_SVG");
  EXPECT_EQ(svg->content_type(), "image/svg+xml");
  EXPECT_EQ(CountOf(svg->data(), "<circle"), 2);
}

TEST_F(Pictures, WhatCannotBeDrawnIsRefused) {
  EXPECT_EQ(Draw("game_id: '" + kNoGame + "'").outcome, "NOT_FOUND/GAME_NOT_FOUND");
  EXPECT_THAT(Draw("game_id: '" + kNoGame + "' record: '5'").message, StartsWith("game_id: "));
  EXPECT_THAT(Draw("record: '5 5'").message, StartsWith("record: Move 2"));
  EXPECT_THAT(Draw("format: 9").message, StartsWith("format: "));
}

}  // namespace
}  // namespace tictactoe::testing
