// A game in words. All of it is safe to print, and nothing here knows the rules.
#pragma once

#include <string>

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

// "Ann (X)".
std::string Who(const v1::Game& game, v1::Mark mark);
std::string MoveText(const v1::Move& move);

// Who is to move; or how the game ended, and then a line that ends in "NAME wins", "draw" or
// "No result".
// `latest`, if it is the game's latest event, lets it say who called the game off.
std::string DescribeState(const v1::Game& game, const v1::Event& latest = {});
// One sentence. `game` is as the event left it.
std::string DescribeEvent(const v1::Game& game, const v1::Event& event);
// "Ann (X) offers a draw."
std::string DescribeOffer(const v1::Game& game, v1::Mark offerer, v1::OfferKind kind);

// "Bob (O) has left. You can claim the win in 42 s."
std::string DescribeClaim(const v1::Game& game, absl::Duration wait);

// "waiting", "X to move", "O won", "draw" or "aborted".
std::string ShortState(const v1::Game& game);
// One line of a listing.
std::string Summarize(const v1::Game& game);

// How the variant is played, in lines of at most 76 columns.
std::string DescribeRules(v1::Variant variant, v1::Tiebreak tiebreak);

}  // namespace tictactoe::cli
