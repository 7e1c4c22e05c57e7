// A stream's messages as server-sent events.
#pragma once

#include <google/protobuf/message.h>

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "service/http/messages.h"

namespace tictactoe::service {

// An Encoder. The event's id is the message's version, cursor or move number, if it has one.
std::string EncodeEvent(const google::protobuf::Message& message);
// Whether that event moves no cursor on, so that a stream which is opened again would repeat it.
bool IsOnlyState(std::string_view event);
// The last event: `end`, or `error` with a google.rpc.Status.
std::string EncodeLastEvent(const absl::Status& status);

// The wait of a `Prefer: wait=N` header, cut to a minute. A caller who sends one polls, because a
// proxy holds streams back or a browser has too few connections.
std::optional<absl::Duration> PreferredWait(const HttpRequest& request);

// Makes a stream's request start just after the event with that id. It leaves other requests alone,
// as it does any if the id is empty.
absl::Status ResumeAfter(std::string_view event_id, google::protobuf::Message& request);

}  // namespace tictactoe::service
