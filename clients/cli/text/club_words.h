// Ratings, seeks and tournaments in words. All of it is safe to print.
#pragma once

#include <string>

#include "tictactoe/v1/seek.pb.h"
#include "tictactoe/v1/tournament.pb.h"

namespace tictactoe::cli {

// "1662", or "1662?" while it is unsure.
std::string RatingText(const v1::Rating& rating);
// "Ann (1662?)", with "[engine]" for one.
std::string NameAndRating(const v1::Profile& profile, v1::Variant variant);

// "Ultimate 3m+2s rated".
std::string TermsText(v1::Variant variant, v1::Tiebreak tiebreak, const v1::TimeControl& control,
                      bool rated);
template <typename Message>
std::string TermsOf(const Message& message) {
  return TermsText(message.variant(), message.tiebreak(), message.time_control(), message.rated());
}

// Why a seek has closed without a game.
std::string DescribeClosing(const v1::Seek& seek);

// One line.
std::string SummarizeTournament(const v1::Tournament& tournament);
// That, the standings and the latest round.
std::string DescribeTournament(const v1::Tournament& tournament);

}  // namespace tictactoe::cli
