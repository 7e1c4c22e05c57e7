// Takes over what gRPC and Protobuf would write to standard error.
#pragma once

#include <string>

#ifdef TICTACTOE_LIBRARIES_USE_ABSEIL_LOG
#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/log/log_sink_registry.h"
#else
#include <google/protobuf/stubs/logging.h>
#include <grpc/support/log.h>
#endif

namespace tictactoe {

// `is_error` is false for chatter, and for a malformed request, which its caller is told of.
using LibraryLog = void (*)(bool is_error, const std::string& text);

// Call it once, before using either library.
inline void AdoptLibraryLogs(LibraryLog log) {
  static const LibraryLog destination = log;
#ifdef TICTACTOE_LIBRARIES_USE_ABSEIL_LOG
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      const bool from_protobuf = entry.source_filename().find("protobuf") != std::string::npos;
      destination(entry.log_severity() >= absl::LogSeverity::kError && !from_protobuf,
                  std::string(entry.text_message()));
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kFatal);
  absl::AddLogSink(new Sink);
#else
  gpr_set_log_function([](gpr_log_func_args* entry) {
    destination(entry->severity == GPR_LOG_SEVERITY_ERROR, entry->message);
  });
  google::protobuf::SetLogHandler([](google::protobuf::LogLevel, const char*, int,
                                     const std::string& text) { destination(false, text); });
#endif
}

}  // namespace tictactoe
