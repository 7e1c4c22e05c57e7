// Someone else's program, spoken to in lines. It never blocks this one for long, whatever it does.
#pragma once

#include <sys/types.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "absl/time/time.h"

namespace tictactoe::cli {

class EngineProcess {
 public:
  // Runs `command` with /bin/sh. If that fails, the process has ended() and its output says why.
  explicit EngineProcess(const std::string& command);
  EngineProcess(const EngineProcess&) = delete;
  EngineProcess& operator=(const EngineProcess&) = delete;
  // Closes its input, and soon after kills it and all that it has started.
  ~EngineProcess();

  void Send(const std::string& line) const;

  // Takes in a bounded amount of what it has written, and gives the new lines of standard output.
  std::vector<std::string> ReadLines();
  // One of these polls as readable when ReadLines has something to do.
  std::vector<int> descriptors() const { return {output_.descriptor, errors_.descriptor}; }

  // Whether its standard output has closed.
  bool ended() const { return output_.descriptor < 0; }
  // After it has ended: "exited with code 3", or the like.
  std::string DescribeEnd() const;
  // The last few lines of standard output and standard error, together.
  std::vector<std::string> LastOutput() const;

 private:
  struct Pipe {
    int descriptor = -1;
    std::string partial_line;
  };

  std::vector<std::string> Drain(Pipe& pipe);

  pid_t pid_ = 0;
  int input_ = -1;
  int input_reader_ = -1;  // Held open, so that a write after the engine's death is no SIGPIPE.
  Pipe output_;
  Pipe errors_;
  std::deque<std::string> last_lines_;
};

}  // namespace tictactoe::cli
