// The real server binary.
#pragma once

#include "tests/support/api.h"

namespace tictactoe::testing {

// The command for the server under `launcher`, such as taskset, which must replace itself by it.
Words ServerUnder(Words launcher);

class Server {
 public:
  // Later flags override the defaults: a memory store, on a free loopback port. Aborts if the
  // server does not start.
  explicit Server(Words flags = {}, Words environment = {}, Words program = ServerUnder({}));
  // Aborts if the server crashed or a sanitizer spoke.
  ~Server();

  // Returns the exit code. Aborts if the log or the metrics hold a secret.
  int Stop(int signal);
  // Again, on the same port.
  void Start();
  // These take effect at the next Start.
  void set_program(std::string program) { program_ = {std::move(program)}; }
  void set_environment(Words environment) { environment_ = std::move(environment); }

  const std::string& address() const { return address_; }
  Process& process() { return *process_; }
  // The status code, a newline and the body, from the metrics port.
  std::string Http(const std::string& path) const;
  // The value of the metric sample that starts with `name`, or -1.
  double Metric(const std::string& name) const;

 private:
  Words program_;
  const Words flags_;
  Words environment_;
  std::string address_;
  int metrics_port_ = 0;
  std::unique_ptr<Process> process_;
};

// For a program that is to run on the disk of faulty_disk.h.
Words FaultyDiskEnvironment();
// For a program whose wall clock is to be wrong by `offset`, such as "+1y". Needs faketime.
Words SkewedClockEnvironment(const std::string& offset);

// Starts it again a year later, and once more when it has come to believe that. Needs faketime.
void PassAYear(Server& server);

std::string HttpGet(int port, const std::string& path);

}  // namespace tictactoe::testing
