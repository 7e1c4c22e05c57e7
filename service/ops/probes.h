// The operator's HTTP port: /metrics, /livez and /readyz.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

struct mg_context;

namespace tictactoe::service {

class Probes {
 public:
  // Both run on the port's own threads.
  struct Sources {
    std::function<std::string()> metrics;
    std::function<bool()> ready;
  };

  static absl::StatusOr<std::unique_ptr<Probes>> Start(const std::string& address, Sources sources);
  ~Probes();

  int port() const;

 private:
  explicit Probes(Sources sources) : sources_(std::move(sources)) {}

  Sources sources_;
  mg_context* context_ = nullptr;
};

}  // namespace tictactoe::service
