// The writing half of json.h.
#include <google/protobuf/any.pb.h>
#include <google/protobuf/util/time_util.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "absl/strings/escaping.h"
#include "absl/time/civil_time.h"
#include "service/json/json.h"

namespace tictactoe::service {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;
using google::protobuf::util::TimeUtil;

class JsonWriter {
 public:
  explicit JsonWriter(std::string& out) : out_(out) {}

  // The caller gives the type, since asking a message for it is slow.
  void WriteMessage(const Message& message, const Descriptor& type) {
    switch (type.well_known_type()) {
      case Descriptor::WELLKNOWNTYPE_TIMESTAMP:
        WriteTime(static_cast<const google::protobuf::Timestamp&>(message));
        break;
      case Descriptor::WELLKNOWNTYPE_DURATION:
        WriteName(TimeUtil::ToString(static_cast<const google::protobuf::Duration&>(message)));
        break;
      case Descriptor::WELLKNOWNTYPE_ANY:
        WriteAny(static_cast<const google::protobuf::Any&>(message));
        break;
      default:
        out_ += '{';
        WriteFields(message, type);
        Close('}');
    }
  }

 private:
  // In place of an index, for a field that is not repeated.
  static constexpr int kSingle = -1;

  // Every member and element is followed by a comma, which Close takes back from the last.
  void Close(char bracket) {
    if (out_.back() == ',') out_.pop_back();
    out_ += bracket;
  }

  void WriteFields(const Message& message, const Descriptor& type) {
    const Reflection& reflection = *message.GetReflection();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor* field = type.field(i);
      if (field->has_presence() && !reflection.HasField(message, field)) continue;
      WriteName(field->json_name());
      out_ += ':';
      if (!field->is_repeated()) {
        WriteValue(message, reflection, field, kSingle);
      } else if (field->is_map()) {
        WriteMap(message, reflection, field);
      } else {
        WriteList(message, reflection, field);
      }
      out_ += ',';
    }
  }

  void WriteList(const Message& message, const Reflection& reflection,
                 const FieldDescriptor* field) {
    out_ += '[';
    for (int i = 0, size = reflection.FieldSize(message, field); i < size; ++i) {
      WriteValue(message, reflection, field, i);
      out_ += ',';
    }
    Close(']');
  }

  // The keys are strings.
  void WriteMap(const Message& message, const Reflection& reflection,
                const FieldDescriptor* field) {
    out_ += '{';
    for (int i = 0, size = reflection.FieldSize(message, field); i < size; ++i) {
      const Message& entry = reflection.GetRepeatedMessage(message, field, i);
      WriteValue(entry, *entry.GetReflection(), field->message_type()->map_key(), kSingle);
      out_ += ':';
      WriteValue(entry, *entry.GetReflection(), field->message_type()->map_value(), kSingle);
      out_ += ',';
    }
    Close('}');
  }

  void WriteValue(const Message& message, const Reflection& reflection,
                  const FieldDescriptor* field, int index) {
    const auto get = [&](auto single, auto repeated, auto... scratch) -> decltype(auto) {
      if (index == kSingle) return (reflection.*single)(message, field, scratch...);
      return (reflection.*repeated)(message, field, index, scratch...);
    };
    switch (field->cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        WriteNumber(get(&Reflection::GetInt32, &Reflection::GetRepeatedInt32));
        break;
      case FieldDescriptor::CPPTYPE_INT64:
        WriteName(std::to_string(get(&Reflection::GetInt64, &Reflection::GetRepeatedInt64)));
        break;
      case FieldDescriptor::CPPTYPE_DOUBLE:
        WriteNumber(get(&Reflection::GetDouble, &Reflection::GetRepeatedDouble));
        break;
      case FieldDescriptor::CPPTYPE_BOOL:
        out_ += get(&Reflection::GetBool, &Reflection::GetRepeatedBool) ? "true" : "false";
        break;
      case FieldDescriptor::CPPTYPE_ENUM:
        WriteEnum(*field->enum_type(),
                  get(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue));
        break;
      case FieldDescriptor::CPPTYPE_STRING:
        WriteString(*field, get(&Reflection::GetStringReference,
                                &Reflection::GetRepeatedStringReference, &scratch_));
        break;
      case FieldDescriptor::CPPTYPE_MESSAGE:
        WriteMessage(index == kSingle ? reflection.GetMessage(message, field)
                                      : reflection.GetRepeatedMessage(message, field, index),
                     *field->message_type());
        break;
      default:
        std::abort();  // A test fills every field of the protos, so a new type cannot get this far.
    }
  }

  void WriteEnum(const google::protobuf::EnumDescriptor& type, int number) {
    if (const auto* known = type.FindValueByNumber(number)) {
      WriteName(known->name());
    } else {
      WriteNumber(number);
    }
  }

  // As TimeUtil::ToString does, which is slow enough to show in the cost of a move.
  void WriteTime(const google::protobuf::Timestamp& time) {
    const absl::CivilSecond civil = absl::CivilSecond(1970) + time.seconds();
    WriteDigits('"', civil.year(), 4);
    WriteDigits('-', civil.month(), 2);
    WriteDigits('-', civil.day(), 2);
    WriteDigits('T', civil.hour(), 2);
    WriteDigits(':', civil.minute(), 2);
    WriteDigits(':', civil.second(), 2);
    WriteDigits('.', time.nanos(), 9);
    for (int i = 0; i < 3 && out_.ends_with("000"); ++i) out_.resize(out_.size() - 3);
    if (out_.back() == '.') out_.pop_back();
    out_ += "Z\"";
  }

  void WriteDigits(char separator, int64_t number, int digits) {
    out_ += separator;
    out_.append(digits, '0');
    for (auto digit = out_.rbegin(); number > 0 && digits-- > 0; number /= 10) {
      *digit++ = static_cast<char>('0' + number % 10);
    }
  }

  void WriteAny(const google::protobuf::Any& any) {
    const std::string name = any.type_url().substr(any.type_url().rfind('/') + 1);
    const Descriptor* type =
        google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(name);
    const std::unique_ptr<Message> content(
        google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
    any.UnpackTo(content.get());
    out_ += R"({"@type":)";
    WriteText(any.type_url());
    out_ += ',';
    WriteFields(*content, *type);
    Close('}');
  }

  template <typename Number>
  void WriteNumber(Number number) {
    std::array<char, 32> digits;
    out_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
  }

  // For a string of our own, which needs no escapes.
  template <typename Name>
  void WriteName(const Name& name) {
    out_ += '"';
    out_.append(name.data(), name.size());
    out_ += '"';
  }

  void WriteString(const FieldDescriptor& field, const std::string& value) {
    field.type() == FieldDescriptor::TYPE_BYTES ? WriteName(absl::Base64Escape(value))
                                                : WriteText(value);
  }

  void WriteText(std::string_view text) {
    constexpr std::string_view kHex = "0123456789abcdef";
    out_ += '"';
    for (const char c : text) {
      if (c == '"' || c == '\\') out_ += '\\';
      if (static_cast<unsigned char>(c) >= ' ') {
        out_ += c;
        if (static_cast<unsigned char>(c) >= 0x80) EscapeLineEnd();
      } else {
        out_ += {'\\', 'u', '0', '0', kHex[c >> 4], kHex[c & 15]};
      }
    }
    out_ += '"';
  }

  // JSON allows these three in a string, but JavaScript's patterns and Python's splitlines end a
  // line at them, and could then take the rest for an event of a stream.
  void EscapeLineEnd() {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kLineEnds = {
        {{"\u0085", R"(\u0085)"}, {"\u2028", R"(\u2028)"}, {"\u2029", R"(\u2029)"}}};
    for (const auto& [raw, escaped] : kLineEnds) {
      if (out_.ends_with(raw)) out_.replace(out_.size() - raw.size(), raw.size(), escaped);
    }
  }

  std::string& out_;
  std::string scratch_;
};

}  // namespace

void WriteJson(const Message& message, std::string& out) {
  JsonWriter(out).WriteMessage(message, *message.GetDescriptor());
}

}  // namespace tictactoe::service
