#pragma once

#include <string>

#include "absl/status/status.h"
#include "service/base/descriptor.h"

namespace tictactoe::service {

// An empty folder beside a SQLite database, which goes with this object. It is there because a
// container may have no other place to write, and a file can be renamed only within a disk. Each
// database has one, so what a killed process leaves in it goes at the next use.
class WorkFolder {
 public:
  explicit WorkFolder(const std::string& database);
  ~WorkFolder();

  // Fails if the folder cannot be made, or another process has it.
  const absl::Status& status() const { return status_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }

 private:
  const std::string path_;
  const Descriptor folder_;
  absl::Status status_;
};

}  // namespace tictactoe::service
