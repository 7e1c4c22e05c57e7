// Work on many games at once, which no one game's deadline calls for.
#pragma once

#include "service/base/background.h"
#include "service/play/heartbeat.h"
#include "service/play/referee.h"

namespace tictactoe::service {

// Trims the feeds, and gives time back soon after an outage, so that players see their true clocks.
// Nothing depends on the latter: the referee gives it back before it judges anything else.
class Upkeep {
 public:
  struct Options {
    absl::Duration poll_interval;
    absl::Duration feed_retention;  // Zero is for ever.
  };

  Upkeep(Background& background, Store& store, Referee& referee, const Heartbeat& heartbeat,
         const Options& options)
      : background_(background),
        store_(store),
        referee_(referee),
        heartbeat_(heartbeat),
        options_(options) {}

  // Goes on until the background is stopped.
  void Start();

 private:
  Task<> TrimFeeds();
  Task<> ForgiveOutages();
  Task<absl::Status> CheckForgivingClocks();
  Task<> CheckClockOf(GameId id);

  Background& background_;
  Store& store_;
  Referee& referee_;
  const Heartbeat& heartbeat_;
  const Options options_;
};

}  // namespace tictactoe::service
