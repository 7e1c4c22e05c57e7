// Reads --api_key_file and --callers_file, and again whenever they change.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "service/api/callers.h"

namespace tictactoe::service {

// For one thread.
class CallerFiles {
 public:
  CallerFiles() = default;
  CallerFiles(std::optional<std::string> key_file, std::optional<std::string> callers_file);

  bool empty() const { return !files_[0].path && !files_[1].path; }
  // For the first reading. Nothing if there are no files.
  absl::StatusOr<std::optional<CallerList>> Read();

  // Call it often. It takes up a change once that has stood for half a second, so that a file half
  // written is passed over, or at once if `forced`. A bad file is logged, and its last good text
  // stays in use.
  void Reread(bool forced, Callers& callers, Metrics& metrics);

 private:
  struct File {
    std::string_view flag;
    absl::Status (CallerList::*parse)(std::string_view text);
    std::optional<std::string> path;
    absl::StatusOr<std::string> text = "";
    std::string text_in_use;
    // A pipe can be read only once.
    bool rereadable = false;
  };

  // Returns whether any text has changed.
  bool Load(bool first_time);
  // From the files as they are now, but for `held_back`, of which it takes the text in use. If that
  // works, those are the texts in use from then on.
  absl::StatusOr<CallerList> Adopt(const File* held_back = nullptr);

  std::array<File, 2> files_;
  SteadyTime next_look_;
  bool change_waiting_ = false;
};

}  // namespace tictactoe::service
