#include "tests/support/postgres.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <iostream>

namespace tictactoe::testing {
namespace {

constexpr int kNobody = 65534;

void Require(bool succeeded, const std::string& output) {
  if (succeeded) return;
  std::cerr << "PostgreSQL failed:\n" << output << '\n';
  std::abort();
}

}  // namespace

std::string Postgres::Tool(const std::string& name) {
  std::error_code ignored;
  for (const auto& version : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored)) {
    if (exists(version.path() / "bin/initdb"))
      return version.path() / "bin" / name;  // Debian keeps them off the PATH.
  }
  return name;
}

Words Postgres::Unprivileged(Words command) {
  const std::string id = std::to_string(kNobody);
  if (geteuid() == 0) {
    command.insert(command.begin(), {"setpriv", "--reuid=" + id, "--regid=" + id, "--clear-groups",
                                     "--pdeathsig=keep", "env", "-C", "/"});
  }
  return command;
}

Postgres::Postgres(Words settings) : settings_(std::move(settings)) {
  if (geteuid() == 0) Require(chown(folder_.path().c_str(), kNobody, kNobody) == 0, "chown");
  const Ran made = Execute(Unprivileged(
      {Tool("initdb"), "--no-sync", "--locale=C", "--encoding=UTF8", "--username=tester",
       "--auth=md5", "--pwfile=" + folder_.Write("password", kPassword), folder_ / "data"}));
  Require(made.code == 0, made.output);
  Start();
}

Postgres::~Postgres() { Crash(); }

Postgres& Postgres::Shared() {
  static Postgres shared({"fsync=off"});  // A busy disk would look like an outage.
  return shared;
}

void Postgres::Crash() {
  process_->Signal(SIGQUIT);
  process_->Wait();
}

void Postgres::Start() {
  Words command = {Tool("postgres"),
                   "-D",
                   folder_ / "data",
                   "-h",
                   "127.0.0.1",
                   "-p",
                   std::to_string(port_),
                   "-k",
                   ""};
  for (const std::string& setting : settings_) command.insert(command.end(), {"-c", setting});
  process_ = std::make_unique<Process>(Unprivileged(command));
  const bool ready = process_->ReadUntil("database system is ready to accept").has_value();
  Require(ready, process_->output());
}

void Postgres::SetReadOnly(bool on) const {
  const std::string value = on ? "on" : "off";
  Sql("postgres", "ALTER SYSTEM SET default_transaction_read_only = " + value);
  Sql("postgres", "SELECT pg_reload_conf()");
  Eventually([&] { return Sql("postgres", "SHOW default_transaction_read_only") == value + "\n"; });
}

std::string Postgres::NewDatabase() {
  std::string name = "games" + std::to_string(++databases_);
  Sql("postgres", "CREATE DATABASE " + name);
  return name;
}

std::string Postgres::Url(const std::string& database, int port) const {
  return std::string("postgresql://tester:") + kPassword +
         "@127.0.0.1:" + std::to_string(port ? port : port_) + "/" + database;
}

std::string Postgres::Sql(const std::string& database, const std::string& statement) const {
  const Ran ran = Execute({Tool("psql"), "-XAtc", statement, Url(database)});
  Require(ran.code == 0, ran.output);
  return ran.output;
}

}  // namespace tictactoe::testing
