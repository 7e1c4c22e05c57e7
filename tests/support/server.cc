#include "tests/support/server.h"

#include <unistd.h>

#include <csignal>

#include "tests/support/leaks.h"

namespace tictactoe::testing {
namespace {

// Benchmarks cannot afford a line for every call.
bool LooksForLeaks() { return std::getenv("TICTACTOE_LOG_EVERY_CALL") != nullptr; }

}  // namespace

Words ServerUnder(Words launcher) {
  launcher.push_back(Binary("tictactoe-server"));
  return launcher;
}

Server::Server(Words flags, Words environment, Words program)
    : program_(std::move(program)),
      flags_(std::move(flags)),
      environment_(std::move(environment)),
      address_("127.0.0.1:" + std::to_string(FreePort())) {
  Start();
}

Server::~Server() {
  const int code = Stop(SIGKILL);
  const std::string log = process_->output();
  if ((code != 0 && code != 128 + SIGKILL) || log.find("Sanitizer") != std::string::npos)
    Abort("The server failed:\n" + log);
}

void Server::Start() {
  Words command = program_;
  command.insert(command.end(),
                 {"--store=memory", "--listen=" + address_, "--metrics_listen=127.0.0.1:0"});
  if (UsualDoor() != Door::kGrpc) command.push_back("--http_listen=" + HttpAddressOf(address_));
  if (LooksForLeaks()) command.emplace_back("--log_level=debug");
  command.insert(command.end(), flags_.begin(), flags_.end());
  process_ = std::make_unique<Process>(command, environment_);
  const std::optional<std::string> port = process_->ReadUntil("metrics on 127.0.0.1:");
  const std::optional<std::string> address = process_->ReadUntil("listening on ");
  if (!port || !address) Abort("The server did not start:\n" + process_->output());
  address_ = address->substr(0, address->find('"'));  // The log may be JSON.
  metrics_port_ = std::stoi(*port);
}

int Server::Stop(int signal) {
  const std::string metrics = LooksForLeaks() && signal == SIGKILL ? Http("/metrics") : "";
  process_->Signal(signal);
  const int code = process_->Wait();
  const std::string leak = FindLeak(process_->output() + metrics);
  if (!leak.empty()) Abort("The server told a secret: " + leak);
  return code;
}

std::string Server::Http(const std::string& path) const { return HttpGet(metrics_port_, path); }

double Server::Metric(const std::string& name) const {
  const std::string text = Http("/metrics");
  const size_t at = text.find("\ntictactoe_" + name + " ");
  return at == std::string::npos ? -1 : std::stod(text.substr(text.find(' ', at)));
}

Words FaultyDiskEnvironment() { return {"LD_PRELOAD=" + Binary("libfaulty_disk.so")}; }

// AddressSanitizer's allocator must not read the clock, which libfaketime allocates to set up. The
// `faketime` program is not asked for the library: it fails if a killed process had the same id.
Words SkewedClockEnvironment(const std::string& offset) {
  return {"LD_PRELOAD=/usr/$LIB/faketime/libfaketimeMT.so.1", "FAKETIME=" + offset,
          "FAKETIME_DONT_FAKE_MONOTONIC=1", "FAKETIME_FORCE_MONOTONIC_FIX=0",
          "ASAN_OPTIONS=allocator_release_to_os_interval_ms=-1"};
}

void PassAYear(Server& server) {
  for (const char* offset : {"+365d", "+367d"}) {
    server.Stop(SIGTERM);
    server.set_environment(SkewedClockEnvironment(offset));
    server.Start();
  }
}

std::string HttpGet(int port, const std::string& path) {
  const int connection = Connect(port);
  const std::string request = "GET " + path + " HTTP/1.0\r\n\r\n";
  const bool sent = write(connection, request.data(), request.size()) > 0;
  const std::string response = sent ? ReadToEnd(connection) : "";
  close(connection);
  const size_t body = response.find("\r\n\r\n");
  return body == std::string::npos ? "" : response.substr(9, 3) + "\n" + response.substr(body + 4);
}

}  // namespace tictactoe::testing
