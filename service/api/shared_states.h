// Streams of a state that is the same for all who watch it, such as a lobby. However many they
// are, a change is read once and encoded once for each transport. They are then sent it in turn,
// so a crowd costs a steady rate of messages, and only hears less often.
#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <map>
#include <memory>

#include "service/api/state_stream.h"

namespace tictactoe::service {

class SharedStates {
 public:
  using State = std::shared_ptr<const google::protobuf::Message>;

  struct Subject {
    TopicId topic;  // Two subjects with the same topic must be the same.
    // Runs on a connection's thread, and may outlast the call that gave it.
    std::function<absl::StatusOr<State>(SqlConnection&)> look;
    StateStream::Heartbeat heartbeat;
  };

  SharedStates(const StateStream::Parts& parts, Background& background, ReadPool& reads)
      : parts_(parts), background_(background), reads_(reads) {}

  // Serves one call, until it fails or its caller leaves.
  Task<absl::Status> Serve(const Call& call, Exchange& exchange, const Subject& subject);

  const StateStream::Parts& parts() const { return parts_; }

 private:
  struct Sight {
    State state;
    int64_t number = 0;  // Looks are numbered in the order in which they are made.
  };

  // One subject and its streams. It is used only on the notices' loop.
  struct Audience {
    Audience(Subject subject, Loop& loop) : subject(std::move(subject)), alarm(loop) {}

    const Subject subject;
    Alarm alarm;
    std::list<StateStream*> streams;
    Sight newest;
    std::map<Encoder, EncodedState> encodings;  // Of that.
    absl::Status end;
  };

  Task<absl::Status> Follow(const Call& call, StateStream& stream, Audience& audience);
  // Looks again after each change, for as long as the audience has a stream.
  Task<> Keep(std::shared_ptr<Audience> audience);
  // Rings each stream at a time of its own, and gives when the last will have been.
  SteadyTime Spread(Audience& audience, Sight sight) const;
  void Dismiss(Audience& audience, absl::Status why);
  // Ends on the notices' loop.
  Task<absl::StatusOr<Sight>> Look(const Call& call, const Subject& subject);

  const StateStream::Parts parts_;
  Background& background_;
  ReadPool& reads_;
  std::atomic<int64_t> looks_ = 0;
  std::map<TopicId, std::shared_ptr<Audience>> audiences_;  // Only on the notices' loop.
};

}  // namespace tictactoe::service
