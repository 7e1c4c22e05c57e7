// A private PostgreSQL cluster on loopback.
#pragma once

#include <memory>
#include <string>

#include "tests/support/process.h"

namespace tictactoe::testing {

class Postgres {
 public:
  static constexpr const char* kPassword = "s3cret-pw";

  // Aborts if it cannot start. `settings` are NAME=VALUE.
  explicit Postgres(Words settings = {});
  ~Postgres();

  // One for all the tests of a process that do not break it.
  static Postgres& Shared();

  // Stops it with no checkpoint, so that Start has to recover.
  void Crash();
  void Start();

  // For every database and every session, open or new.
  void SetReadOnly(bool on) const;

  // Makes an empty database and returns its name.
  std::string NewDatabase();
  // `port` is for going through a proxy.
  std::string Url(const std::string& database, int port = 0) const;
  // psql's unaligned output.
  std::string Sql(const std::string& database, const std::string& statement) const;

  std::string log() const { return process_->output(); }
  int port() const { return port_; }
  const Scratch& folder() const { return folder_; }

  // The path of one of PostgreSQL's programs.
  static std::string Tool(const std::string& name);
  // PostgreSQL and PgBouncer refuse to run as root.
  static Words Unprivileged(Words command);

 private:
  const Words settings_;
  const Scratch folder_;
  const int port_ = FreePort();
  int databases_ = 0;
  std::unique_ptr<Process> process_;
};

}  // namespace tictactoe::testing
