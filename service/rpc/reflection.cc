#include "service/rpc/reflection.h"

#include <google/protobuf/descriptor.pb.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/impl/codegen/server_callback_handlers.h>
#include <grpcpp/impl/rpc_service_method.h>

#include <set>

#include "grpc/health/v1/health.pb.h"
#include "grpc/reflection/v1/reflection.pb.h"
#include "grpc/reflection/v1alpha/reflection.pb.h"
#include "service/rpc/adapter.h"

namespace tictactoe::service {
namespace {

using google::protobuf::DescriptorPool;
using google::protobuf::FileDescriptor;
// The two versions have the same messages, under two names.
using Question = grpc::reflection::v1::ServerReflectionRequest;
using Answer = grpc::reflection::v1::ServerReflectionResponse;

void ListServices(Api::Services services, Answer& answer) {
  services.push_back(grpc::health::v1::HealthCheckRequest::descriptor()->file()->service(0));
  services.push_back(Question::descriptor()->file()->service(0));
  services.push_back(
      grpc::reflection::v1alpha::ServerReflectionRequest::descriptor()->file()->service(0));
  for (const google::protobuf::ServiceDescriptor* service : services) {
    answer.mutable_list_services_response()->add_service()->set_name(
        std::string(service->full_name()));
  }
}

// Adds `file` and all that it imports.
void AddFile(const FileDescriptor& file, std::set<const FileDescriptor*>& added, Answer& answer) {
  if (!added.insert(&file).second) return;
  google::protobuf::FileDescriptorProto description;
  file.CopyTo(&description);
  answer.mutable_file_descriptor_response()->add_file_descriptor_proto(
      description.SerializeAsString());
  for (int i = 0; i < file.dependency_count(); ++i) AddFile(*file.dependency(i), added, answer);
}

Answer AnswerTo(const Question& question, const Api& api) {
  const DescriptorPool& pool = *DescriptorPool::generated_pool();
  Answer answer;
  answer.set_valid_host(question.host());
  *answer.mutable_original_request() = question;
  const FileDescriptor* file = nullptr;
  if (question.has_list_services()) {
    ListServices(api.services(), answer);
    return answer;
  }
  if (pool.FindMessageTypeByName(question.all_extension_numbers_of_type()) != nullptr) {
    // None of our messages has an extension.
    answer.mutable_all_extension_numbers_response()->set_base_type_name(
        question.all_extension_numbers_of_type());
    return answer;
  }
  if (question.has_file_by_filename()) file = pool.FindFileByName(question.file_by_filename());
  if (question.has_file_containing_symbol()) {
    file = pool.FindFileContainingSymbol(question.file_containing_symbol());
  }

  if (file == nullptr) {
    answer.mutable_error_response()->set_error_code(grpc::StatusCode::NOT_FOUND);
    answer.mutable_error_response()->set_error_message("This server has no such file or symbol.");
    return answer;
  }
  std::set<const FileDescriptor*> added;
  AddFile(*file, added, answer);
  return answer;
}

absl::Status AdmitQuestion(Api& api, const grpc::CallbackServerContext& context) {
  Call call = {.peer =
                   api.proxies().Resolve(AddressOf(context), HeaderOf(context, "x-forwarded-for"))};
  Callers::Permit permit;
  return permit.End(
      api.callers().Admit(call, HeaderOf(context, "authorization"), Use::kBrief, {}, permit));
}

// Reads a question, writes its answer, and reads again. Each question counts as a call, so a key
// that has been removed gets no more answers.
class Conversation final : public grpc::ServerBidiReactor<Question, Answer> {
 public:
  Conversation(Api& api, grpc::CallbackServerContext& context) : api_(api), context_(context) {
    // A caller with no key must not be able to hold a stream open by asking nothing.
    if (Admit()) StartRead(&question_);
  }

 private:
  // Ends the stream if it is refused.
  bool Admit() {
    const absl::Status status = AdmitQuestion(api_, context_);
    if (!status.ok()) Finish(ToGrpc(status, context_));
    return status.ok();
  }

  void OnReadDone(bool ok) override {
    if (!ok) {
      Finish(grpc::Status::OK);
    } else if (std::exchange(first_question_, false) || Admit()) {
      answer_ = AnswerTo(question_, api_);
      StartWrite(&answer_);
    }
  }

  void OnWriteDone(bool ok) override {
    if (ok) {
      StartRead(&question_);
    } else {
      Finish(grpc::Status::CANCELLED);
    }
  }

  void OnDone() override { delete this; }

  Api& api_;
  grpc::CallbackServerContext& context_;
  bool first_question_ = true;
  Question question_;
  Answer answer_;
};

class ReflectionService final : public grpc::Service {
 public:
  explicit ReflectionService(Api& api) {
    using grpc::internal::RpcMethod;
    const auto start = [&api](grpc::CallbackServerContext* context) {
      return new Conversation(api, *context);
    };
    int index = 0;
    for (const char* path : {"/grpc.reflection.v1.ServerReflection/ServerReflectionInfo",
                             "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"}) {
      AddMethod(new grpc::internal::RpcServiceMethod(path, RpcMethod::BIDI_STREAMING, nullptr));
      MarkMethodCallback(index++, new grpc::internal::CallbackBidiHandler<Question, Answer>(start));
    }
  }
};

}  // namespace

std::unique_ptr<grpc::Service> NewReflectionService(Api& api) {
  return std::make_unique<ReflectionService>(api);
}

}  // namespace tictactoe::service
