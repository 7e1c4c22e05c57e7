// The reading half of json.h.
#include <google/protobuf/duration.pb.h>
#include <google/protobuf/util/time_util.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "service/game/refusal.h"
#include "service/json/json.h"
#include "tictactoe/engine/notation.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

// Where a value is in the request, for an error. It is spelt out only if there is one.
struct FieldPath {
  std::string ToString() const {
    if (parent == nullptr) return "request";
    const std::string name(field->name());
    return parent->parent == nullptr ? name : parent->ToString() + "." + name;
  }
  absl::Status Invalid(const std::string& problem) const {
    return InvalidField(ToString(), problem);
  }

  const FieldPath* parent = nullptr;
  const FieldDescriptor* field = nullptr;
};

bool Is(const json_t* value, json_type type) { return value && json_typeof(value) == type; }

// Empty unless `value` is a string.
std::string TextOf(const json_t* value) {
  if (!Is(value, JSON_STRING)) return "";
  return {json_string_value(value), json_string_length(value)};
}

std::optional<double> NumberOf(const json_t* value) {
  if (json_is_number(value)) return json_number_value(value);
  double number = 0;
  if (absl::SimpleAtod(TextOf(value), &number) && std::isfinite(number)) return number;
  return std::nullopt;
}

template <typename Integer>
absl::StatusOr<Integer> ReadInteger(const json_t* value, const FieldPath& path) {
  constexpr double kExactInADouble = 1ULL << 53;
  int64_t whole = json_integer_value(value);
  if (!Is(value, JSON_INTEGER) && !absl::SimpleAtoi(TextOf(value), &whole)) {
    const std::optional<double> number = NumberOf(value);
    if (!number || *number != std::trunc(*number))
      return path.Invalid("It must be a whole number.");
    if (std::abs(*number) > kExactInADouble) return path.Invalid("It is out of range.");
    whole = static_cast<int64_t>(*number);
  }
  if (!std::in_range<Integer>(whole)) return path.Invalid("It is out of range.");
  return static_cast<Integer>(whole);
}

absl::StatusOr<int> ReadEnum(const json_t* value, const FieldPath& path) {
  const google::protobuf::EnumDescriptor& type = *path.field->enum_type();
  if (const auto* named = type.FindValueByName(TextOf(value))) return named->number();
  if (NumberOf(value)) return ReadInteger<int32_t>(value, path);
  std::vector<std::string> names;
  for (int i = 1; i < type.value_count(); ++i) names.emplace_back(type.value(i)->name());
  return path.Invalid("It must be one of " + absl::StrJoin(names, ", ") + ".");
}

absl::StatusOr<bool> ReadBool(const json_t* value, const FieldPath& path) {
  if (json_is_true(value) || TextOf(value) == "true") return true;
  if (json_is_false(value) || TextOf(value) == "false") return false;
  return path.Invalid("It must be true or false.");
}

absl::Status ReadSeconds(const json_t* value, const FieldPath& path,
                         google::protobuf::Duration& out) {
  const std::string text = TextOf(value);
  absl::Duration span;
  const bool only_seconds =
      text.ends_with('s') && text.find_first_not_of("-.0123456789") == text.size() - 1;
  if (!only_seconds || !absl::ParseDuration(text, &span)) {
    return path.Invalid(R"(It must be seconds in a string, such as "1.5s".)");
  }
  if (absl::AbsDuration(span) > absl::Hours(10'000 * 365 * 24))
    return path.Invalid("It is out of range.");
  out.set_seconds(absl::IDivDuration(span, absl::Seconds(1), &span));
  out.set_nanos(static_cast<int32_t>(absl::ToInt64Nanoseconds(span)));
  return absl::OkStatus();
}

absl::Status ReadMoment(const json_t* value, const FieldPath& path,
                        google::protobuf::Timestamp& out) {
  if (google::protobuf::util::TimeUtil::FromString(TextOf(value), &out)) return absl::OkStatus();
  return path.Invalid(R"(It must be a time in a string, such as "2030-01-31T18:00:00Z".)");
}

absl::Status ReadObject(json_t* object, const FieldPath& path, Message& message);

// Sets the field, or adds to it if it is repeated.
absl::Status ReadValue(json_t* value, const FieldPath& path, const FieldDescriptor* field,
                       Message& message) {
  const Reflection& reflection = *message.GetReflection();
  const auto put = [&](auto set, auto add, const auto& read) {
    if (read.ok()) (reflection.*(field->is_repeated() ? add : set))(&message, field, *read);
    return read.status();
  };
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return put(&Reflection::SetInt32, &Reflection::AddInt32, ReadInteger<int32_t>(value, path));
    case FieldDescriptor::CPPTYPE_INT64:
      return put(&Reflection::SetInt64, &Reflection::AddInt64, ReadInteger<int64_t>(value, path));
    case FieldDescriptor::CPPTYPE_BOOL:
      return put(&Reflection::SetBool, &Reflection::AddBool, ReadBool(value, path));
    case FieldDescriptor::CPPTYPE_ENUM:
      return put(&Reflection::SetEnumValue, &Reflection::AddEnumValue, ReadEnum(value, path));
    case FieldDescriptor::CPPTYPE_STRING:
      if (!Is(value, JSON_STRING)) return path.Invalid("It must be a string.");
      if (field->is_repeated()) {
        reflection.AddString(&message, field, TextOf(value));
      } else {
        reflection.SetString(&message, field, TextOf(value));
      }
      return absl::OkStatus();
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return ReadObject(value, path,
                        field->is_repeated() ? *reflection.AddMessage(&message, field)
                                             : *reflection.MutableMessage(&message, field));
    default:
      std::abort();  // A test fills every field of the requests, so a new type cannot get this far.
  }
}

absl::Status ReadMap(json_t* object, const FieldPath& path, Message& message) {
  if (!Is(object, JSON_OBJECT)) return path.Invalid("It must be an object.");
  const Descriptor& type = *path.field->message_type();
  const char* key = nullptr;
  json_t* value = nullptr;
  json_object_foreach(object, key, value) {
    Message& entry = *message.GetReflection()->AddMessage(&message, path.field);
    entry.GetReflection()->SetString(&entry, type.map_key(), std::string(key));
    RETURN_IF_ERROR(ReadValue(value, path, type.map_value(), entry));
  }
  return absl::OkStatus();
}

absl::Status ReadMember(json_t* value, const FieldPath& path, Message& message) {
  if (Is(value, JSON_NULL)) return absl::OkStatus();
  if (const auto* oneof = path.field->containing_oneof()) {
    if (const auto* rival = message.GetReflection()->GetOneofFieldDescriptor(message, oneof)) {
      return path.Invalid("Give this or " + std::string(rival->name()) + ", and not both.");
    }
  }
  if (path.field->is_map()) return ReadMap(value, path, message);
  if (!path.field->is_repeated()) return ReadValue(value, path, path.field, message);
  if (!Is(value, JSON_ARRAY)) return path.Invalid("It must be a list.");
  for (size_t i = 0; i < json_array_size(value); ++i) {
    RETURN_IF_ERROR(ReadValue(json_array_get(value, i), path, path.field, message));
  }
  return absl::OkStatus();
}

absl::StatusOr<const FieldDescriptor*> FindField(const Descriptor& type, const std::string& name,
                                                 const FieldPath& path) {
  if (const FieldDescriptor* field = type.FindFieldByCamelcaseName(name)) return field;
  if (const FieldDescriptor* field = type.FindFieldByName(name)) return field;
  std::vector<std::string> names;
  names.reserve(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names.emplace_back(type.field(i)->json_name());
  // A secret can be put where a name should be, so only what looks like a name is repeated.
  const auto is_in_a_name = [](char c) { return absl::ascii_isalpha(c) || c == '_'; };
  const bool looks_like_a_name = name.size() <= 20 && std::ranges::all_of(name, is_in_a_name);
  return path.Invalid("It has no field " + (looks_like_a_name ? Quote(name) : "of that name") +
                      ". Its fields are " + absl::StrJoin(names, ", ") + ".");
}

absl::Status ReadObject(json_t* object, const FieldPath& path, Message& message) {
  const Descriptor& type = *message.GetDescriptor();
  if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_DURATION) {
    return ReadSeconds(object, path, static_cast<google::protobuf::Duration&>(message));
  }
  if (type.well_known_type() == Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
    return ReadMoment(object, path, static_cast<google::protobuf::Timestamp&>(message));
  }
  if (!Is(object, JSON_OBJECT)) return path.Invalid("It must be an object.");
  absl::InlinedVector<const FieldDescriptor*, 16> seen;
  const char* name = nullptr;
  json_t* value = nullptr;
  json_object_foreach(object, name, value) {
    ASSIGN_OR_RETURN(const FieldDescriptor* field, FindField(type, name, path));
    const FieldPath inner = {&path, field};
    if (std::ranges::count(seen, field) > 0) return inner.Invalid("It is given in both spellings.");
    seen.push_back(field);
    RETURN_IF_ERROR(ReadMember(value, inner, message));
  }
  return absl::OkStatus();
}

// Jansson's own message quotes the text around the fault.
std::string Describe(const json_error_t& error) {
  switch (json_error_code(&error)) {
    case json_error_stack_overflow:
      return "It nests more than 2,048 deep";
    case json_error_invalid_utf8:
      return "It is not UTF-8";
    case json_error_premature_end_of_input:
      return "The JSON ends too soon";
    case json_error_duplicate_key:
      return "A field is given twice";
    case json_error_numeric_overflow:
      return "A number is out of range";
    default:
      return "It is not JSON";
  }
}

}  // namespace

absl::StatusOr<OwnedJson> ParseJson(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  constexpr size_t kFlags = JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL | JSON_DECODE_ANY;
  json_error_t error;
  OwnedJson root(json_loadb(text.data(), text.size(), kFlags, &error));
  if (root) return root;
  return FieldPath().Invalid(
      absl::StrCat(Describe(error), ", at line ", error.line, ", column ", error.column, "."));
}

absl::Status ReadJson(json_t& object, Message& message) { return ReadObject(&object, {}, message); }

absl::Status ReadJson(std::string_view text, Message& message) {
  ASSIGN_OR_RETURN(const OwnedJson root, ParseJson(text));
  return ReadJson(*root, message);
}

absl::Status ReadField(const std::string& name, std::string_view text, Message& message) {
  const FieldPath root;
  ASSIGN_OR_RETURN(const FieldDescriptor* field, FindField(*message.GetDescriptor(), name, root));
  const FieldPath path = {&root, field};
  const OwnedJson value(json_stringn(text.empty() ? "" : text.data(), text.size()));
  if (!value) return path.Invalid("It is not UTF-8.");
  return ReadMember(value.get(), path, message);
}

}  // namespace tictactoe::service
