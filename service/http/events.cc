#include "service/http/events.h"

#include <limits>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "service/api/status_message.h"
#include "service/game/refusal.h"
#include "service/json/json.h"
#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Message;

// Null unless `message` is a `Type`.
template <typename Type, typename Base>
Type* As(Base& message) {
  return message.GetDescriptor() == Type::descriptor() ? static_cast<Type*>(&message) : nullptr;
}

std::string EventIdOf(const Message& message) {
  if (const auto* watch = As<const v1::WatchGameResponse>(message)) {
    return watch->has_game() ? std::to_string(watch->game().version()) : "";
  }
  if (const auto* feed = As<const v1::WatchFeedResponse>(message)) return feed->cursor();
  if (const auto* record = As<const v1::ExportGamesResponse>(message)) return record->cursor();
  if (const auto* review = As<const v1::ReviewGameResponse>(message))
    return std::to_string(review->move_number());
  return "";
}

absl::StatusOr<int> NumberAfter(std::string_view event_id) {
  int number = 0;
  if (!absl::SimpleAtoi(std::string(event_id), &number) || number < 0 ||
      number == std::numeric_limits<int>::max()) {
    return InvalidField("Last-Event-ID", "Send the id of an event of this stream.");
  }
  return number + 1;
}

}  // namespace

std::string EncodeEvent(const Message& message) {
  const std::string id = EventIdOf(message);
  std::string event = id.empty() ? "data: " : "id: " + id + "\ndata: ";
  WriteJson(message, event);
  event += "\n\n";
  return event;
}

bool IsOnlyState(std::string_view event) { return !event.starts_with("id: "); }

std::string EncodeLastEvent(const absl::Status& status) {
  // A browser does not deliver an event that has no data.
  if (status.ok()) return "event: end\ndata: {}\n\n";
  return "event: error\n" + EncodeEvent(ToMessage(status));
}

std::optional<absl::Duration> PreferredWait(const HttpRequest& request) {
  const std::string header(request.header("prefer"));
  for (absl::string_view preference : absl::StrSplit(header, absl::ByAnyChar(", "))) {
    uint32_t seconds = 0;
    if (absl::ConsumePrefix(&preference, "wait=") && absl::SimpleAtoi(preference, &seconds)) {
      return std::min(absl::Seconds(seconds), absl::Minutes(1));
    }
  }
  return std::nullopt;
}

absl::Status ResumeAfter(std::string_view event_id, Message& request) {
  if (event_id.empty()) return absl::OkStatus();
  if (auto* watch = As<v1::WatchGameRequest>(request)) {
    ASSIGN_OR_RETURN(const int version, NumberAfter(event_id));
    watch->set_from_version(version);
  } else if (auto* review = As<v1::ReviewGameRequest>(request)) {
    ASSIGN_OR_RETURN(const int move_number, NumberAfter(event_id));
    review->set_from_move_number(move_number);
  } else if (As<v1::WatchFeedRequest>(request) || As<v1::ExportGamesRequest>(request)) {
    return ReadField("cursor", event_id, request);
  }
  return absl::OkStatus();
}

}  // namespace tictactoe::service
