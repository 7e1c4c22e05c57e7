#include "service/http/frames.h"

#include "service/api/status_message.h"
#include "service/game/refusal.h"
#include "service/json/json.h"

namespace tictactoe::service {
namespace {

// JavaScript holds no greater whole number exactly.
constexpr json_int_t kGreatestId = (json_int_t{1} << 53) - 1;

absl::Status BadFrame() {
  return Refuse(Reason::kBadHttpRequest,
                R"(A frame is {"id": 1, "call": "GetGame", "request": {}}, {"id": 1, "cancel": )"
                R"(true} or {"key": "..."}, where the id is a whole number from 0 to 2^53 - 1.)");
}

std::string FrameStart(CallId id) { return R"({"id":)" + std::to_string(id) + ','; }

}  // namespace

absl::StatusOr<Frame> ReadFrame(std::string_view text) {
  ASSIGN_OR_RETURN(const OwnedJson root, ParseJson(text));
  const char* name = nullptr;
  if (json_unpack(root.get(), "{ss!}", "key", &name) == 0) {
    return Frame{.kind = Frame::kKey, .text = name};
  }
  json_int_t id = 0;
  if (json_unpack(root.get(), "{sI}", "id", &id) != 0 || id < 0 || id > kGreatestId) {
    return BadFrame();
  }
  json_t* request = nullptr;
  if (json_unpack(root.get(), "{sI ss s?o!}", "id", &id, "call", &name, "request", &request) == 0) {
    return Frame{Frame::kCall, id, name, OwnedJson(json_incref(request))};
  }
  int cancel = 0;
  if (json_unpack(root.get(), "{sI sb!}", "id", &id, "cancel", &cancel) == 0 && cancel != 0) {
    return Frame{Frame::kCancel, id};
  }
  return BadFrame();
}

std::string EncodeJson(const google::protobuf::Message& message) {
  constexpr size_t kUsualBytes = 2 << 10;
  std::string json;
  json.reserve(kUsualBytes);
  WriteJson(message, json);
  return json;
}

std::string ResponseFrame(CallId id, std::string_view json) {
  std::string frame = FrameStart(id) + R"("response":)";
  frame.reserve(frame.size() + json.size() + 1);
  frame += json;
  frame += '}';
  return frame;
}

std::string EndFrame(CallId id) { return FrameStart(id) + R"("end":true})"; }

std::string ErrorFrame(std::optional<CallId> id, const absl::Status& error) {
  std::string frame = (id ? FrameStart(*id) : "{") + R"("error":)";
  WriteJson(ToMessage(error), frame);
  return frame + '}';
}

}  // namespace tictactoe::service
