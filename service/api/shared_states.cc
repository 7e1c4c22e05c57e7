#include "service/api/shared_states.h"

namespace tictactoe::service {
namespace {

// Changes that come quickly share one look.
constexpr absl::Duration kShortestRound = absl::Milliseconds(250);
// What one stream's turn takes of a round.
constexpr absl::Duration kTurnForAMessage = absl::Milliseconds(1);
constexpr absl::Duration kTurnForAByte = absl::Nanoseconds(100);

}  // namespace

Task<absl::Status> SharedStates::Serve(const Call& call, Exchange& exchange,
                                       const Subject& subject) {
  Loop& loop = parts_.notices.loop();
  co_await loop.Enter();
  std::shared_ptr<Audience>& place = audiences_[subject.topic];
  const bool is_first = place == nullptr;
  if (is_first) place = std::make_shared<Audience>(subject, loop);
  const std::shared_ptr<Audience> audience = place;
  StateStream stream(parts_, call, exchange, subject.heartbeat);
  const auto seat = audience->streams.insert(audience->streams.end(), &stream);
  if (is_first) background_.Spawn(Keep(audience));

  const absl::Status status = co_await Follow(call, stream, *audience);

  co_await loop.Enter();
  audience->streams.erase(seat);
  if (audience->streams.empty()) Dismiss(*audience, absl::CancelledError());
  co_return status;
}

// A newcomer takes a look of their own, so as to see all that happened before they called.
Task<absl::Status> SharedStates::Follow(const Call& call, StateStream& stream, Audience& audience) {
  CO_RETURN_IF_ERROR(audience.end);
  CO_ASSIGN_OR_RETURN(Sight first, co_await Look(call, audience.subject));
  EncodedState encoded(*std::exchange(first.state, nullptr), stream.encoder());
  CO_RETURN_IF_ERROR(co_await stream.Offer(std::move(encoded)));
  for (int64_t seen = first.number;;) {
    co_await parts_.notices.loop().Enter();
    CO_RETURN_IF_ERROR(audience.end);
    if (audience.newest.number > seen) {
      seen = audience.newest.number;
      const Encoder encoder = stream.encoder();
      encoded =
          audience.encodings.try_emplace(encoder, *audience.newest.state, encoder).first->second;
      CO_RETURN_IF_ERROR(co_await stream.Offer(std::move(encoded)));
    }
    CO_RETURN_IF_ERROR(co_await stream.Rest());
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): it is spawned, and so outlasts its caller.
Task<> SharedStates::Keep(std::shared_ptr<Audience> audience) {
  const Clock& clock = background_.clock();
  Notices::Reader changes(parts_.notices, audience->subject.topic, audience->alarm);
  // The first news is no change, and the first stream is about to look for itself.
  if (const absl::Status status = changes.TakeNews().status(); !status.ok()) {
    Dismiss(*audience, status);
  }
  bool stale = false;
  for (SteadyTime next_look = clock.SteadyNow(); audience->end.ok();) {
    const Call call = background_.NewCall();
    const absl::StatusOr<bool> news = changes.TakeNews();
    absl::Status status = news.status();
    stale = stale || news.value_or(false);
    if (status.ok() && stale && clock.SteadyNow() >= next_look) {
      absl::StatusOr<Sight> sight = co_await Look(call, audience->subject);
      status = sight.status();
      if (sight.ok()) next_look = Spread(*audience, *std::move(sight));
      stale = false;
    }
    if (background_.stopping()) status = ShuttingDown();
    if (!status.ok()) Dismiss(*audience, status);
    co_await audience->alarm.Wait(stale ? next_look : kNever, call.stop);
  }
}

SteadyTime SharedStates::Spread(Audience& audience, Sight sight) const {
  const Clock& clock = background_.clock();
  audience.newest = std::move(sight);
  audience.encodings.clear();
  const auto size = static_cast<int64_t>(audience.newest.state->ByteSizeLong());
  absl::Duration wait;
  for (StateStream* stream : audience.streams) {
    stream->alarm().RingBy(clock.After(wait));
    wait += kTurnForAMessage + size * kTurnForAByte;
  }
  return clock.After(std::max(wait, kShortestRound));
}

void SharedStates::Dismiss(Audience& audience, absl::Status why) {
  if (!audience.end.ok()) return;
  audience.end = std::move(why);
  audience.alarm.Ring();
  for (StateStream* stream : audience.streams) stream->alarm().Ring();
  audiences_.erase(audience.subject.topic);
}

Task<absl::StatusOr<SharedStates::Sight>> SharedStates::Look(const Call& call,
                                                             const Subject& subject) {
  const auto look = [&](SqlConnection& sql) -> absl::StatusOr<Sight> {
    const int64_t number = ++looks_;
    ASSIGN_OR_RETURN(State state, subject.look(sql));
    return Sight{std::move(state), number};
  };
  absl::StatusOr<Sight> sight = co_await reads_.SlowQuery(call, look);
  co_await parts_.notices.loop().Enter();
  co_return sight;
}

}  // namespace tictactoe::service
