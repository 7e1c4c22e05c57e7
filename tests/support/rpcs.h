// The RPCs, as the protos list them.
#pragma once

#include <google/protobuf/descriptor.h>

#include <filesystem>
#include <vector>

#include "tests/support/process.h"

namespace tictactoe::testing {

// Aborts if a proto's messages are not linked into this program.
inline std::vector<const google::protobuf::MethodDescriptor*> AllRpcs() {
  std::vector<const google::protobuf::MethodDescriptor*> rpcs;
  for (const auto& entry : std::filesystem::directory_iterator(Source("proto/tictactoe/v1"))) {
    const std::string name = "tictactoe/v1/" + entry.path().filename().string();
    const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(name);
    if (file == nullptr) Abort(name + " is not linked in.");
    for (int i = 0; i < file->service_count(); ++i) {
      const auto* service = file->service(i);
      for (int j = 0; j < service->method_count(); ++j) rpcs.push_back(service->method(j));
    }
  }
  return rpcs;
}

}  // namespace tictactoe::testing
