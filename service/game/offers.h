// The offer that stands, and how many of each seat's have come to nothing.
#pragma once

#include <array>
#include <optional>

#include "service/game/event.h"

namespace tictactoe::service {

enum class OfferKind : uint8_t { kDraw, kTakeback };

struct Offer {
  OfferKind kind;
  Mark mark;
  int version;  // The one that its event made.
};

class Offers {
 public:
  // Takes every event of the game, in order. `version` is the one that it makes.
  void Apply(const Event& event, int version) {
    switch (event.kind) {
      case Event::kDrawOffered:
        standing_ = {OfferKind::kDraw, event.mark, version};
        break;
      case Event::kTakebackOffered:
        standing_ = {OfferKind::kTakeback, event.mark, version};
        break;
      case Event::kDrawDeclined:
      case Event::kTakebackDeclined:
        Fail(Opponent(event.mark));
        break;
      case Event::kMoved:
        // A player can offer a draw and then move, as over the board.
        if (standing_ && !Stands(OfferKind::kDraw, event.mark)) Fail(standing_->mark);
        break;
      case Event::kTakenBack:
        Withdraw();
        break;
      default:
        break;
    }
  }

  void Withdraw() { standing_.reset(); }

  const std::optional<Offer>& standing() const { return standing_; }
  bool Stands(OfferKind kind, Mark offerer) const {
    return standing_ && standing_->kind == kind && standing_->mark == offerer;
  }
  // Those that were declined or that lapsed.
  int failed(Mark offerer) const { return failed_[Index(offerer)]; }

 private:
  void Fail(Mark offerer) {
    ++failed_[Index(offerer)];
    Withdraw();
  }

  std::optional<Offer> standing_;
  std::array<int, 2> failed_ = {};
};

}  // namespace tictactoe::service
