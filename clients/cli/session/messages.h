// Small readers of the public messages.
#pragma once

#include "absl/time/time.h"
#include "tictactoe/v1/game.pb.h"

namespace tictactoe::cli {

inline char LetterOf(v1::Mark mark) { return mark == v1::MARK_X ? 'X' : 'O'; }
inline v1::Mark Other(v1::Mark mark) { return mark == v1::MARK_X ? v1::MARK_O : v1::MARK_X; }

inline const v1::Player& PlayerOf(const v1::Game& game, v1::Mark mark) {
  return mark == v1::MARK_X ? game.x() : game.o();
}

inline bool IsUltimate(const v1::Game& game) { return game.variant() == v1::VARIANT_ULTIMATE; }
inline bool IsFinished(const v1::Game& game) { return game.state() == v1::GAME_STATE_FINISHED; }
inline bool HasOpenSeat(const v1::Game& game) { return game.x().open() || game.o().open(); }
inline bool HasBot(const v1::Game& game) { return game.x().bot_level() + game.o().bot_level() > 0; }

inline absl::Duration Span(const google::protobuf::Duration& span) {
  return absl::Seconds(span.seconds()) + absl::Nanoseconds(span.nanos());
}

inline void WriteSpan(absl::Duration span, google::protobuf::Duration& out) {
  out.set_seconds(absl::IDivDuration(span, absl::Seconds(1), &span));
  out.set_nanos(static_cast<int>(absl::ToInt64Nanoseconds(span)));
}

inline absl::Time Moment(const google::protobuf::Timestamp& time) {
  return absl::FromUnixSeconds(time.seconds()) + absl::Nanoseconds(time.nanos());
}

}  // namespace tictactoe::cli
