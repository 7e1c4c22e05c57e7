// Our JSON against Protobuf's own, on every field of every RPC.
#include "service/json/json.h"

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include <random>

#include "tests/support/rpcs.h"

namespace tictactoe::service {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Reflection;

void FillMessage(Message& message, std::mt19937_64& random);

void FillField(Message& message, const FieldDescriptor* field, std::mt19937_64& random) {
  const Reflection& reflection = *message.GetReflection();
  const auto put = [&](auto set, auto add, auto value) {
    (reflection.*(field->is_repeated() ? add : set))(&message, field, value);
  };
  const auto number = static_cast<int64_t>(random()) >> random() % 64;
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      put(&Reflection::SetInt32, &Reflection::AddInt32, static_cast<int32_t>(number));
      break;
    case FieldDescriptor::CPPTYPE_INT64:
      put(&Reflection::SetInt64, &Reflection::AddInt64, number);
      break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      put(&Reflection::SetDouble, &Reflection::AddDouble, static_cast<double>(number) / 7e9);
      break;
    case FieldDescriptor::CPPTYPE_BOOL:
      put(&Reflection::SetBool, &Reflection::AddBool, number > 0);
      break;
    case FieldDescriptor::CPPTYPE_ENUM:
      put(&Reflection::SetEnumValue, &Reflection::AddEnumValue, static_cast<int>(random() % 12));
      break;
    case FieldDescriptor::CPPTYPE_STRING: {
      const std::string text = "\"\\/\n\x01\x7f<é😀" + std::to_string(random());
      if (field->is_repeated()) {
        reflection.AddString(&message, field, text);
      } else {
        reflection.SetString(&message, field, text);
      }
      break;
    }
    case FieldDescriptor::CPPTYPE_MESSAGE:
      FillMessage(field->is_repeated() ? *reflection.AddMessage(&message, field)
                                       : *reflection.MutableMessage(&message, field),
                  random);
      break;
    default:
      ADD_FAILURE() << "Teach service/json the type of " << field->full_name();
  }
}

void FillMessage(Message& message, std::mt19937_64& random) {
  const google::protobuf::Descriptor& type = *message.GetDescriptor();
  if (type.well_known_type() != google::protobuf::Descriptor::WELLKNOWNTYPE_UNSPECIFIED) {
    const std::array nanos = {0, 500'000'000, 1'000, 999'999'999};
    message.GetReflection()->SetInt64(&message, type.field(0),
                                      static_cast<int64_t>(random() >> 31));
    message.GetReflection()->SetInt32(&message, type.field(1), nanos.at(random() % nanos.size()));
    return;
  }
  for (int i = 0; i < type.field_count(); ++i) {
    for (int times = type.options().map_entry() ? 1 : static_cast<int>(random() % 3); times > 0;
         --times) {
      FillField(message, type.field(i), random);
    }
  }
}

std::unique_ptr<Message> EmptyMessage(const google::protobuf::Descriptor* type) {
  return std::unique_ptr<Message>(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

TEST(Json, ProtobufReadsEveryResponseThatWeWrite) {
  std::mt19937_64 random(1);
  for (const auto* rpc : testing::AllRpcs()) {
    for (int round = 0; round < 30; ++round) {
      const auto sent = EmptyMessage(rpc->output_type());
      FillMessage(*sent, random);
      std::string json;
      WriteJson(*sent, json);
      const auto read = EmptyMessage(rpc->output_type());
      ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(json, read.get()).ok()) << json;
      ASSERT_TRUE(google::protobuf::util::MessageDifferencer::Equals(*sent, *read)) << json;
    }
  }
}

TEST(Json, WeReadEveryRequestThatProtobufWrites) {
  std::mt19937_64 random(2);
  for (const auto* rpc : testing::AllRpcs()) {
    for (int round = 0; round < 30; ++round) {
      const auto sent = EmptyMessage(rpc->input_type());
      FillMessage(*sent, random);
      google::protobuf::util::JsonPrintOptions options;
      options.preserve_proto_field_names = round % 2 == 0;
      options.always_print_enums_as_ints = round % 3 == 0;
      std::string json;
      ASSERT_TRUE(google::protobuf::util::MessageToJsonString(*sent, &json, options).ok());
      const auto read = EmptyMessage(rpc->input_type());
      ASSERT_EQ(ReadJson(json, *read), absl::OkStatus()) << json;
      ASSERT_TRUE(google::protobuf::util::MessageDifferencer::Equals(*sent, *read)) << json;
    }
  }
}

TEST(Json, AnErrorNamesThePlaceAndRepeatsNoValue) {
  for (const auto& [json, start] :
       {std::pair(R"({"ownerToken": "secret)", "request: The JSON ends too soon"),
        {R"({"ownerToken": secret})", "request: It is not JSON, at line 1"},
        {R"({"ownerToken": "secret", "owner_token": ""})", "owner_token: It is given in both"},
        {R"({"x": {"botLevel": "secret"}})", "x.bot_level: It must be a whole number"},
        {R"({"x": {"botLevel": 4294967297}})", "x.bot_level: It is out of range"},
        {R"({"variant": "secret"})", "variant: It must be one of VARIANT_CLASSIC"},
        {R"({"joinTimeout": "secret"})", "join_timeout: It must be seconds"},
        {R"({"secret-1": true})", "request: It has no field of that name"},
        {R"(["secret"])", "request: It must be an object"}}) {
    v1::CreateGameRequest request;
    const std::string message(ReadJson(json, request).message());
    EXPECT_THAT(message, ::testing::StartsWith(start));
    EXPECT_THAT(message, ::testing::Not(::testing::HasSubstr("secret")));
  }
}

}  // namespace
}  // namespace tictactoe::service
