// The RPCs, as the protos list them.
#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

#include "tictactoe/v1/analysis_service.pb.h"
#include "tictactoe/v1/game_service.pb.h"

namespace tictactoe::service {

inline std::vector<const google::protobuf::ServiceDescriptor*> AllServices() {
  std::vector<const google::protobuf::ServiceDescriptor*> services;
  for (const google::protobuf::FileDescriptor* file :
       {v1::MakeMoveRequest::descriptor()->file(),
        v1::AnalyzePositionRequest::descriptor()->file()}) {
    for (int i = 0; i < file->service_count(); ++i) services.push_back(file->service(i));
  }
  return services;
}

inline std::vector<const google::protobuf::MethodDescriptor*> AllRpcs() {
  std::vector<const google::protobuf::MethodDescriptor*> rpcs;
  for (const google::protobuf::ServiceDescriptor* service : AllServices()) {
    for (int i = 0; i < service->method_count(); ++i) rpcs.push_back(service->method(i));
  }
  return rpcs;
}

// "/tictactoe.v1.GameService/MakeMove".
inline std::string PathOf(const google::protobuf::MethodDescriptor& rpc) {
  return "/" + std::string(rpc.service()->full_name()) + "/" + std::string(rpc.name());
}

}  // namespace tictactoe::service
