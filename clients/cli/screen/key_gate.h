// Lets a key act on a game only if the player can have seen what it would act on. Keys that choose
// a cell, and the Enter after them, always go through, so that quick play stays quick.
#pragma once

#include <string>

#include "absl/time/clock.h"
#include "clients/cli/screen/page.h"

namespace tictactoe::cli {

struct TimedKey {
  Key key = kNoKey;
  absl::Time time = absl::InfinitePast();
};

class KeyGate {
 public:
  // `question` changes whenever a letter comes to mean something else.
  void NoteDrawn(const std::string& question, int move_number) {
    if (std::exchange(question_, question) != question) question_shown_at_ = absl::Now();
    if (std::exchange(move_number_, move_number) == move_number) return;
    board_shown_at_ = absl::Now();
    has_chosen_ = false;
  }

  bool Admits(const TimedKey& typed, bool confirming) {
    const Key key = AsDirection(typed.key);
    const bool repeats = key == last_.key && typed.time - last_.time < kTimeToSee;
    bool admitted = true;
    if (confirming || IsOneOf(key, "adnruy")) {
      admitted = !repeats && typed.time - question_shown_at_ >= kTimeToSee;
    } else if (key == kEnter) {
      admitted = has_chosen_ || typed.time - board_shown_at_ >= kTimeToSee;
    } else if (key >= kItem) {
      admitted = !repeats && typed.time - board_shown_at_ >= kTimeToReact;
    } else if (key >= kUp || IsOneOf(key, "123456789i")) {
      has_chosen_ = true;
    }
    if (admitted) last_ = {key, typed.time};
    return admitted;
  }

 private:
  // A cell that has been in view all along need only be seen to be open.
  static constexpr absl::Duration kTimeToReact = absl::Milliseconds(150);

  static bool IsOneOf(Key key, std::string_view letters) {
    return std::ranges::count(letters, key) > 0;
  }

  std::string question_;
  int move_number_ = 0;
  absl::Time question_shown_at_;
  absl::Time board_shown_at_;
  bool has_chosen_ = false;
  TimedKey last_;
};

}  // namespace tictactoe::cli
