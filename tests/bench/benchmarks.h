// The benchmarks of the service. Each starts its own servers on loopback.
#pragma once

#include <string>

#include "tests/bench/samples.h"

namespace tictactoe::bench {

// Records a figure. Dots in `name` nest it in the JSON.
void Report(const std::string& name, double value);

inline void ReportLatency(const std::string& name, const Samples& milliseconds) {
  Report(name + ".p50", milliseconds.Median());
  Report(name + ".p99", milliseconds.Quantile(0.99));
  Report(name + ".p999", milliseconds.Quantile(0.999));
}

// Another build of tictactoe-server, to measure in turns with this one. Empty if there is none.
std::string Baseline();
// The one part of a benchmark to run, such as a kind of store. Empty for all.
std::string OnlyPart();

// `quick` trades accuracy for time.
void Moves(bool quick);
void AgainstBaseline(bool quick);
void Watchers(bool quick);
void Scale(bool quick);
void ScaleOnPostgres(bool quick);
void Neighbours(bool quick);
void Expiry(bool quick);
void Fairness(bool quick);
void Hints(bool quick);
void Http(bool quick);
void Timeouts(bool quick);
void Replicas(bool quick);
void Feed(bool quick);
void People(bool quick);
void Lobby(bool quick);
void Review(bool quick);
void Site(bool quick);
void Overload(bool quick);
void Soak(bool quick);

// Stores games of one owner until there are `count`, in a store that is not being served. A hundred
// of the first 100,000 are waiting, and another hundred have the label rare=yes.
inline const std::string kFillOwner = "the-owner-of-every-stored-game";
void Fill(const std::string& store, int count, bool expired = false);

}  // namespace tictactoe::bench
