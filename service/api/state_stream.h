// The sending side of a stream of state, which says how things stand and has no cursor. It leaves
// out a state that is the same as the last, and fills silences with heartbeats.
#pragma once

#include <optional>

#include "service/api/convert.h"
#include "service/api/exchange.h"
#include "service/watch/notices.h"

namespace tictactoe::service {

// One state, in a transport's bytes.
struct EncodedState {
  EncodedState(const google::protobuf::Message& message, Encoder encoder)
      : bytes(std::make_shared<const std::string>(encoder(message))),
        hash(std::hash<std::string>()(*bytes)) {}

  Bytes bytes;
  size_t hash;
};

// Makes a stream's heartbeat.
template <typename Response>
std::string EncodeHeartbeatOf(absl::Time now, Encoder encoder) {
  Response response;
  WriteTime(now, *response.mutable_heartbeat()->mutable_server_time());
  return encoder(response);
}

class StateStream {
 public:
  using Heartbeat = std::string (*)(absl::Time now, Encoder encoder);

  struct Parts {
    Notices& notices;
    FairShare& unsent_bytes;
    absl::Duration heartbeat_interval;
  };

  StateStream(const Parts& parts, const Call& call, Exchange& exchange, Heartbeat heartbeat)
      : parts_(parts),
        call_(call),
        exchange_(exchange),
        heartbeat_(heartbeat),
        alarm_(parts.notices.loop()) {}

  Task<absl::Status> Offer(EncodedState state);

  // Ends at `until`, when the alarm is rung, or after a heartbeat. Fails if the caller has gone.
  Task<absl::Status> Rest(SteadyTime until = kNever);

  bool has_begun() const { return last_hash_.has_value(); }
  Encoder encoder() const { return exchange_.encoder(); }
  Alarm& alarm() { return alarm_; }
  const Clock& clock() const { return parts_.notices.loop().clock(); }

 private:
  Task<absl::Status> Send(Bytes bytes);

  const Parts& parts_;
  const Call& call_;
  Exchange& exchange_;
  const Heartbeat heartbeat_;
  Alarm alarm_;
  std::optional<size_t> last_hash_;
  SteadyTime heartbeat_time_ = kNever;
};

}  // namespace tictactoe::service
