#include "engine/program/ugi.h"

#include <cstdint>
#include <span>
#include <sstream>

// A stop follows each line, so that no search outlasts the fuzzer's patience.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::stringstream in;
  for (const char byte : std::span(reinterpret_cast<const char*>(data), size)) {
    in << (byte == '\n' ? "\nstop" : "") << byte;
  }
  in << "\nquit\n";
  std::ostringstream out;
  tictactoe::SpeakUgi(
      in, out, /*max_memory_bytes=*/4096);  // Clearing a real table would take most of each run.
  return 0;
}
