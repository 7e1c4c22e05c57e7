// The rules of a classic match, written from the contract alone. It shares no code with Decide,
// keeps no events, and knows a repeat by remembering each call that had effect. Times are in
// seconds.
#pragma once

#include <algorithm>
#include <array>
#include <climits>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace tictactoe::model {

inline constexpr int kNoLimit = INT_MAX;

struct Request {
  enum What : uint8_t { kMove, kJoin, kResign, kDraw, kTakeback, kAnswer, kAbort, kEnd, kTick };

  What what;
  int seat = 0;    // X is 0.
  int number = 0;  // Of the move, or the version of the offer.
  int detail = 0;  // The cell, whether to accept, or the result.

  friend bool operator<(const Request& a, const Request& b) {
    return std::tie(a.what, a.seat, a.number, a.detail) <
           std::tie(b.what, b.seat, b.number, b.detail);
  }
};

struct Terms {
  bool draw, takeback, abort, adjudication, rematch, forgive;
  int bank, increment, per_move, first_move, join_timeout;  // Each is 0 for none.
  std::array<bool, 2> bot, open;
  std::vector<int> opening;
};

class Match {
 public:
  enum Result : uint8_t { kNone, kXWins, kOWins, kDrawn, kCalledOff };

  Match(const Terms& terms, int now)
      : terms(terms), cells(terms.opening), open(terms.open), wait_began_(now), turn_began_(now) {}

  // The reason for a refusal, or "OK".
  std::string Take(const Request& request, int now) {
    if (const char* name = Forbidden(request)) return name;
    if (done_.contains(request)) return "OK";
    if (now >= deadline()) {
      const bool no_show = waiting() || on_first_move();
      End(no_show ? kCalledOff : WinFor(1 - turn()), deadline());
    }
    if (request.what == Request::kTick) return "OK";
    if (result != kNone) return "GAME_OVER";
    const char* refusal = Refusal(request);
    if (refusal != nullptr) return refusal;
    done_.insert(request);
    Do(request, now);
    return "OK";
  }

  // An outage from `began` until `now`.
  void Forgive(int began, int now) {
    if (!terms.forgive || deadline() == kNoLimit || began >= deadline()) return;
    (waiting() ? wait_began_ : turn_began_) += now - began;
    ++version;
  }

  // Whether the request would be a new event, were there no clock.
  bool May(const Request& request) const {
    return !terms.bot[request.seat] && !open[request.seat] && result == kNone &&
           !Forbidden(request) && !done_.contains(request) && !Refusal(request);
  }

  std::string AskForRematch(int now) const {
    if (!terms.rematch) return "NOT_ALLOWED";
    if (result == kNone) return "GAME_NOT_OVER";
    if (waiting()) return "GAME_NOT_STARTED";
    return now >= ended_ + 3600 ? "TOO_LATE" : "OK";
  }

  bool waiting() const { return open[0] || open[1]; }
  int turn() const { return static_cast<int>(cells.size() % 2); }
  int deadline() const {
    if (result != kNone) return kNoLimit;
    if (waiting()) return terms.join_timeout ? wait_began_ + terms.join_timeout : kNoLimit;
    if (on_first_move()) return turn_began_ + terms.first_move;
    const int allowed =
        std::min(terms.bank ? banks[turn()] : kNoLimit, terms.per_move ? terms.per_move : kNoLimit);
    return allowed == kNoLimit ? kNoLimit : turn_began_ + allowed;
  }

  struct Offer {
    Request::What what;
    int seat;
    int version;
  };

  const Terms terms;
  std::vector<int> cells;
  std::array<bool, 2> open;
  std::array<int, 2> banks = {terms.bank, terms.bank};
  int version = 1;
  int number = static_cast<int>(cells.size()) + 1;
  std::optional<Offer> offer;
  Result result = kNone;

 private:
  static Result WinFor(int seat) { return seat == 0 ? kXWins : kOWins; }
  bool on_first_move() const { return terms.first_move && banks_before_.size() < 2; }
  int StepsBack(int seat) const { return turn() == seat ? 2 : 1; }

  const char* Forbidden(const Request& request) const {
    const bool forbidden = (request.what == Request::kDraw && !terms.draw) ||
                           (request.what == Request::kTakeback && !terms.takeback) ||
                           (request.what == Request::kAbort && !terms.abort) ||
                           (request.what == Request::kEnd && !terms.adjudication);
    return forbidden ? "NOT_ALLOWED" : nullptr;
  }

  bool Agrees(const Request& request) const {
    return request.what == Request::kDraw && offer && offer->what == Request::kDraw &&
           offer->seat != request.seat;
  }

  const char* Refusal(const Request& request) const {
    const auto& [what, seat, asked, detail] = request;
    if (what == Request::kJoin || what == Request::kEnd) return nullptr;
    if (what == Request::kAbort) return has_moved_[0] && has_moved_[1] ? "TOO_LATE" : nullptr;
    if (waiting()) return "GAME_NOT_STARTED";
    if (what == Request::kResign) return nullptr;
    if (what == Request::kAnswer) {
      return offer && offer->version == asked && offer->seat != seat ? nullptr : "NO_SUCH_OFFER";
    }
    if (asked != number) return "STALE_MOVE_NUMBER";
    if (what == Request::kMove) {
      if (seat != turn()) return "NOT_YOUR_TURN";
      return std::ranges::count(cells, detail) > 0 ? "CELL_TAKEN" : nullptr;
    }
    if (Agrees(request)) return nullptr;
    if (offer) return "OFFER_PENDING";
    if (what == Request::kTakeback && std::ssize(banks_before_) < StepsBack(seat)) {
      return "NOTHING_TO_TAKE_BACK";
    }
    return failed_offers_[seat] >= 3 || version >= 500 ? "LIMIT_REACHED" : nullptr;
  }

  void Do(const Request& request, int now) {
    const auto& [what, seat, asked, detail] = request;
    if (what == Request::kMove) {
      Move(seat, detail, now);
    } else if (what == Request::kJoin) {
      open[seat] = false;
      turn_began_ = now;
      ++version;
    } else if (what == Request::kResign) {
      End(WinFor(1 - seat), now);
    } else if (what == Request::kAbort) {
      End(kCalledOff, now);
    } else if (what == Request::kEnd) {
      End(static_cast<Result>(detail), now);
    } else if (what == Request::kAnswer || Agrees(request)) {
      Settle(what != Request::kAnswer || detail == 1, now);
    } else if (terms.bot[1 - seat]) {
      offer = {what, seat, 0};
      Settle(what == Request::kTakeback, now);
    } else {
      offer = {what, seat, ++version};
    }
  }

  void Move(int seat, int cell, int now) {
    const std::array<int, 2> before = banks;
    Charge(now);
    banks_before_.push_back(before);
    if (terms.bank) banks[seat] += terms.increment;
    if (offer && (offer->what == Request::kTakeback || offer->seat != seat)) {
      ++failed_offers_[offer->seat];
      offer.reset();
    }
    cells.push_back(cell);
    has_moved_[seat] = true;
    turn_began_ = now;
    ++number;
    if (HasLine(seat)) {
      End(WinFor(seat), now);
    } else if (cells.size() == 9) {
      End(kDrawn, now);
    } else {
      ++version;
    }
  }

  void Settle(bool accept, int now) {
    const auto [what, seat, made] = *std::exchange(offer, std::nullopt);
    if (accept && what == Request::kDraw) {
      // Accepting and offering a draw in return are now the same call.
      done_.insert({Request::kAnswer, 1 - seat, made, 1});
      done_.insert({Request::kDraw, 1 - seat, number});
      End(kDrawn, now);
      return;
    }
    ++version;
    if (!accept) {
      ++failed_offers_[seat];
      return;
    }
    for (int steps = StepsBack(seat); steps > 0; --steps) {
      cells.pop_back();
      banks = banks_before_.back();
      banks_before_.pop_back();
    }
    do {
      ++number;
    } while (number % 2 == seat);
    turn_began_ = now;
  }

  void Charge(int now) {
    if (terms.bank && !waiting() && !on_first_move()) banks[turn()] -= now - turn_began_;
  }

  void End(Result how, int now) {
    Charge(now);
    result = how;
    ended_ = now;
    offer.reset();
    ++version;
  }

  // In a magic square, the lines are the triples that add up to 15.
  bool HasLine(int seat) const {
    constexpr std::array kMagic = {0, 2, 7, 6, 9, 5, 1, 4, 3, 8};
    for (size_t a = seat; a < cells.size(); a += 2) {
      for (size_t b = a + 2; b < cells.size(); b += 2) {
        for (size_t c = b + 2; c < cells.size(); c += 2) {
          if (kMagic[cells[a]] + kMagic[cells[b]] + kMagic[cells[c]] == 15) return true;
        }
      }
    }
    return false;
  }

  int wait_began_;
  int turn_began_;
  int ended_ = 0;
  std::vector<std::array<int, 2>> banks_before_;  // Each move that stands, past the opening.
  std::array<int, 2> failed_offers_ = {};
  std::array<bool, 2> has_moved_ = {};
  std::set<Request> done_;
};

}  // namespace tictactoe::model
