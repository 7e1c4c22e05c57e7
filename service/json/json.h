// Messages in Protobuf's JSON form. Protobuf's own printer is too slow for a move, and its parser's
// errors repeat the input, secrets included.
#pragma once

#include <google/protobuf/message.h>

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "service/json/owned_json.h"

namespace tictactoe::service {

// Appends one line, with lowerCamelCase names. Fields at their defaults are printed, but for those
// that can be unset. No character that any reader takes for a line end is left unescaped.
void WriteJson(const google::protobuf::Message& message, std::string& out);

// Merges an object into `message`. It takes both spellings of a name. A refusal is INVALID_FIELD,
// and names the field, or the place in the text, but never repeats a value.
absl::Status ReadJson(std::string_view text, google::protobuf::Message& message);
// The same in two steps, for a request that is part of a larger text.
absl::StatusOr<OwnedJson> ParseJson(std::string_view text);
absl::Status ReadJson(json_t& object, google::protobuf::Message& message);

// The same for one field that is given as text, as in a URL.
absl::Status ReadField(const std::string& name, std::string_view text,
                       google::protobuf::Message& message);

}  // namespace tictactoe::service
