#include "service/lobby/seek.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "absl/strings/str_cat.h"
#include "service/play/secrets.h"

namespace tictactoe::service {
namespace {

// So that a player whose opponent never comes is soon free, and loses nothing.
constexpr absl::Duration kQuickFirstMove = absl::Seconds(30);

// The places of each player's oldest seek, by rating and then by age.
std::vector<size_t> LineUp(std::span<const Seek> seeks) {
  std::map<PlayerId, size_t> oldest;
  for (size_t i = 0; i < seeks.size(); ++i) {
    size_t& place = oldest.try_emplace(seeks[i].player, i).first->second;
    if (seeks[i].created < seeks[place].created) place = i;
  }
  std::vector<size_t> line;
  line.reserve(oldest.size());
  for (const auto& [player, place] : oldest) line.push_back(place);
  std::ranges::sort(
      line, {}, [&](size_t i) { return std::tie(seeks[i].rating, seeks[i].created, seeks[i].id); });
  return line;
}

}  // namespace

GameId PoolOf(const SeekTerms& terms, bool engine, const GameId& seek) {
  if (terms.opponent) return seek;
  const TimeControl& control = terms.time_control;
  std::string key =
      absl::StrCat(static_cast<int>(terms.rules.variant), static_cast<int>(terms.rules.tiebreak),
                   terms.rated, engine, control.forgive_outages);
  for (const absl::Duration span :
       {control.initial, control.increment, control.per_move, control.first_move}) {
    absl::StrAppend(&key, " ", absl::ToInt64Microseconds(span));
  }
  return IdFrom(OwnerOfVenue(RoomIdOf(terms.room)), key);
}

int WidestGap(absl::Duration waited) {
  const int64_t seconds = std::clamp<int64_t>(absl::ToInt64Seconds(waited), 0, 1000);
  return 200 + 100 * static_cast<int>(seconds);
}

std::vector<std::pair<size_t, size_t>> PairSeeks(std::span<const Seek> seeks, absl::Time now) {
  const std::vector<size_t> line = LineUp(seeks);
  // The nearest two are always neighbours among those who are left.
  std::set<size_t> left;
  std::set<std::tuple<int, absl::Time, size_t, size_t>> offers;
  const auto offer = [&](size_t lower, size_t upper) {
    const Seek& a = seeks[line[lower]];
    const Seek& b = seeks[line[upper]];
    const absl::Time since = std::min(a.created, b.created);
    const int gap = b.rating - a.rating;
    if (gap <= WidestGap(now - since)) offers.emplace(gap, since, lower, upper);
  };
  for (size_t i = 0; i < line.size(); ++i) {
    left.insert(i);
    if (i > 0) offer(i - 1, i);
  }
  std::vector<std::pair<size_t, size_t>> pairs;
  while (!offers.empty()) {
    const auto [gap, since, lower, upper] = offers.extract(offers.begin()).value();
    if (!left.contains(lower) || !left.contains(upper)) continue;
    pairs.emplace_back(line[lower], line[upper]);
    left.erase(lower);
    const auto above = left.erase(left.find(upper));
    if (above != left.begin() && above != left.end()) offer(*std::prev(above), *above);
  }
  return pairs;
}

Settings SettingsOf(const SeekTerms& terms) {
  Settings settings = {.rules = terms.rules,
                       .time_control = terms.time_control,
                       .allow = {.draw = true,
                                 .takeback = !terms.rated,
                                 .rematch = true,
                                 .abort = true,
                                 .claim = terms.time_control.is_quick()},
                       .rated = terms.rated};
  TimeControl& control = settings.time_control;
  if (control.is_quick() && control.first_move == absl::ZeroDuration()) {
    control.first_move = kQuickFirstMove;
  }
  if (!terms.opponent) settings.room = RoomIdOf(terms.room);
  return settings;
}

}  // namespace tictactoe::service
