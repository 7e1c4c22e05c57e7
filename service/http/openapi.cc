#include "service/http/openapi.h"

#include <google/protobuf/descriptor.pb.h>

#include <cstdlib>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "service/http/embedded.h"
#include "service/json/owned_json.h"

namespace tictactoe::service {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::EnumDescriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::MethodDescriptor;

// All that does not come from the protos.
constexpr const char* kFrame = R"({
  "openapi": "3.1.0",
  "info": {"title": "tictactoe", "version": "v1", "license": {"name": "MIT", "identifier": "MIT"},
    "description": "Classic and Ultimate tic-tac-toe. Each operation is the gRPC call of that name. A description spells a field as the protos do, in snake_case, which a request may too."},
  "servers": [{"url": "."}],
  "security": [{}, {"apiKey": []}],
  "paths": {},
  "components": {
    "securitySchemes": {"apiKey": {"type": "http", "scheme": "bearer", "description": "Needed if the server has keys."}},
    "responses": {"Refusal": {"description": "A refusal, which had no effect; or, with 503 or 504, a call to repeat.",
      "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Status"}}}}},
    "schemas": {
      "Status": {"type": "object", "description": "A google.rpc.Status.", "required": ["code", "message", "details"],
        "properties": {
          "code": {"type": "integer", "description": "The gRPC code."},
          "message": {"type": "string", "description": "What to do, for a person."},
          "details": {"type": "array", "items": {"$ref": "#/components/schemas/StatusDetail"}}}},
      "StatusDetail": {"type": "object", "description": "A google.rpc.ErrorInfo or RetryInfo.", "required": ["@type"],
        "properties": {
          "@type": {"type": "string"},
          "reason": {"type": "string", "description": "For a program, such as CELL_TAKEN."},
          "domain": {"type": "string"},
          "metadata": {"type": "object", "additionalProperties": {"type": "string"}},
          "retryDelay": {"type": "string"}}}}}
})";

constexpr const char* kStreamDescription =
    "Server-sent events, each with this as its data. The last is `event: end`, or `event: error` "
    "with a Status.";

constexpr const char* kPreferDescription =
    "`wait=N` ends the response after its first events, or after N seconds with none. Unless its "
    "last event is `end` or `error`, ask again from there.";

// Jansson's builders take over the values that they are given, so only the root has an owner.
json_t* JsonText(const std::string& text) { return json_string(text.c_str()); }

template <typename Described>
std::string CommentOf(const Described& described) {
  google::protobuf::SourceLocation location;
  described.GetSourceLocation(&location);
  absl::RemoveExtraAsciiWhitespace(&location.leading_comments);
  return absl::StrReplaceAll(location.leading_comments, {{"\n", " "}});
}

template <typename Described>
json_t* WithComment(json_t* object, const Described& described) {
  json_object_set_new(object, "description", JsonText(CommentOf(described)));
  return object;
}

// "WatchGameResponseHeartbeat".
template <typename Type>
std::string SchemaName(const Type& type) {
  const absl::string_view full_name = type.full_name();
  return absl::StrReplaceAll(full_name.substr(type.file()->package().size()), {{".", ""}});
}

class OpenApiWriter {
 public:
  explicit OpenApiWriter(std::span<const Route> routes)
      : routes_(routes), root_(json_loads(kFrame, 0, nullptr)) {
    schemas_ = json_object_get(json_object_get(root_.get(), "components"), "schemas");
    google::protobuf::FileDescriptorSet files;
    files.ParseFromString(std::string(DescribedProtos()));
    for (const auto& file : files.file()) pool_.BuildFile(file);
    for (const Route& route : routes_) NoteInput(*Commented(route).input_type());
  }

  std::string Write() {
    for (const Route& route : routes_) {
      const std::string method = absl::AsciiStrToLower(std::string(route.method));
      const std::string path(route.path);
      const OwnedJson item(json_pack("{s{so}}", path.c_str(), method.c_str(), Operation(route)));
      json_object_update_recursive(json_object_get(root_.get(), "paths"), item.get());
    }
    const std::unique_ptr<char, decltype(&std::free)> text(json_dumps(root_.get(), JSON_INDENT(1)),
                                                           std::free);
    return text.get();
  }

 private:
  // The descriptors that are compiled in have no comments.
  const MethodDescriptor& Commented(const Route& route) const {
    return *pool_.FindMethodByName(route.rpc->full_name());
  }

  void NoteInput(const google::protobuf::Descriptor& type) {
    inputs_.insert(&type);
    for (int i = 0; i < type.field_count(); ++i) {
      if (const google::protobuf::Descriptor* inner = type.field(i)->message_type())
        NoteInput(*inner);
    }
  }

  json_t* Operation(const Route& route) {
    const MethodDescriptor& rpc = Commented(route);
    const std::string name(rpc.name());
    json_t* operation =
        json_pack("{ss ss so so}", "operationId", name.c_str(), "summary", CommentOf(rpc).c_str(),
                  "parameters", Parameters(route), "responses", Responses(route));
    if (route.method == "POST") {
      json_object_set_new(operation, "requestBody",
                          json_pack("{s{s{so}}}", "content", "application/json", "schema",
                                    Reference(*rpc.input_type())));
    }
    return operation;
  }

  json_t* Parameters(const Route& route) {
    const MethodDescriptor& rpc = Commented(route);
    json_t* parameters = json_array();
    const auto add = [&](const std::string& name, const char* place, const std::string& description,
                         json_t* schema) {
      const int required = std::string_view(place) == "path" ? 1 : 0;
      json_array_append_new(
          parameters, json_pack("{ss ss sb ss so}", "name", name.c_str(), "in", place, "required",
                                required, "description", description.c_str(), "schema", schema));
    };
    for (int i = 0; i < rpc.input_type()->field_count(); ++i) {
      const FieldDescriptor& field = *rpc.input_type()->field(i);
      if (field.name() == "game_id" && route.has_id()) {
        add("id", "path", CommentOf(field), FieldSchema(field));
      } else if (route.method == "GET" && field.name() == "seat_token") {
        add(kSeatTokenHeader, "header", CommentOf(field), FieldSchema(field));
      } else if (route.method == "GET") {
        add(std::string(field.json_name()), "query", CommentOf(field), FieldSchema(field));
      }
    }
    if (rpc.server_streaming()) {
      add("Last-Event-ID", "header", "Resumes just after the event that had this id.",
          json_pack("{ss}", "type", "string"));
    }
    if (route.target->handler.use == Use::kWatch) {
      add("Prefer", "header", kPreferDescription, json_pack("{ss}", "type", "string"));
    }
    return parameters;
  }

  json_t* Responses(const Route& route) {
    const MethodDescriptor& rpc = Commented(route);
    const bool streams = rpc.server_streaming();
    const std::string description = streams ? kStreamDescription : CommentOf(*rpc.output_type());
    const char* media_type = streams ? "text/event-stream" : "application/json";
    json_t* content = route.gives_file() ? json_pack("{s{}}", "*/*")
                                         : json_pack("{s{so}}", media_type, "schema",
                                                     Reference(*rpc.output_type()));
    json_t* responses =
        json_pack("{s{ss so}}", "200", "description", description.c_str(), "content", content);
    if (streams) {
      json_object_set_new(responses, "204",
                          json_pack("{ss}", "description", "The stream has nothing more to send."));
    }
    // Linters ask for a client error by number, and some generators cannot read the range "4XX".
    for (const char* status : {"400", "default"}) {
      json_object_set_new(responses, status,
                          json_pack("{ss}", "$ref", "#/components/responses/Refusal"));
    }
    return responses;
  }

  // Adds the type's schema to the document, the first time.
  template <typename Type>
  json_t* Reference(const Type& type) {
    const std::string name = SchemaName(type);
    if (json_object_get(schemas_, name.c_str()) == nullptr) {
      json_object_set_new(schemas_, name.c_str(), WithComment(Schema(type), type));
    }
    return json_pack("{so}", "$ref", JsonText("#/components/schemas/" + name));
  }

  static json_t* Schema(const EnumDescriptor& type) {
    json_t* names = json_array();
    json_t* comments = json_array();
    for (int i = 0; i < type.value_count(); ++i) {
      json_array_append_new(names, JsonText(std::string(type.value(i)->name())));
      json_array_append_new(comments, JsonText(CommentOf(*type.value(i))));
    }
    return json_pack("{ss so so}", "type", "string", "enum", names, "x-enum-descriptions",
                     comments);
  }

  // A request may leave out any field. A response always has those that cannot be unset, and
  // those whose comment promises it.
  json_t* Schema(const google::protobuf::Descriptor& type) {
    json_t* properties = json_object();
    json_t* required = json_array();
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      const std::string name(field.json_name());
      json_object_set_new(properties, name.c_str(), WithComment(FieldSchema(field), field));
      const bool always = !field.has_presence() || CommentOf(field).ends_with("Always set.");
      if (always && !inputs_.contains(&type)) json_array_append_new(required, JsonText(name));
    }
    return json_pack("{ss so so}", "type", "object", "properties", properties, "required",
                     required);
  }

  json_t* FieldSchema(const FieldDescriptor& field) {
    if (field.is_map()) {
      return json_pack("{ss so}", "type", "object", "additionalProperties",
                       ValueSchema(*field.message_type()->map_value()));
    }
    if (field.is_repeated())
      return json_pack("{ss so}", "type", "array", "items", ValueSchema(field));
    return ValueSchema(field);
  }

  json_t* ValueSchema(const FieldDescriptor& field) {
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return json_pack("{ss ss}", "type", "integer", "format", "int32");
      case FieldDescriptor::CPPTYPE_INT64:
        return json_pack("{ss ss}", "type", "string", "pattern", "^-?[0-9]+$");
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return json_pack("{ss}", "type", "number");
      case FieldDescriptor::CPPTYPE_BOOL:
        return json_pack("{ss}", "type", "boolean");
      case FieldDescriptor::CPPTYPE_ENUM:
        return Reference(*field.enum_type());
      case FieldDescriptor::CPPTYPE_MESSAGE:
        return MessageSchema(*field.message_type());
      default:
        return json_pack("{ss}", "type", "string");
    }
  }

  json_t* MessageSchema(const google::protobuf::Descriptor& type) {
    if (type.well_known_type() == google::protobuf::Descriptor::WELLKNOWNTYPE_TIMESTAMP) {
      return json_pack("{ss ss}", "type", "string", "format", "date-time");
    }
    if (type.well_known_type() == google::protobuf::Descriptor::WELLKNOWNTYPE_DURATION) {
      return json_pack("{ss ss}", "type", "string", "pattern", "^-?[0-9]+([.][0-9]+)?s$");
    }
    return Reference(type);
  }

  const std::span<const Route> routes_;
  const OwnedJson root_;
  json_t* schemas_;
  DescriptorPool pool_;
  std::set<const google::protobuf::Descriptor*> inputs_;
};

}  // namespace

std::string WriteOpenApi(std::span<const Route> routes) { return OpenApiWriter(routes).Write(); }

}  // namespace tictactoe::service
