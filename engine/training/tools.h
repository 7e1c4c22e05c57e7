// What the programs that compute the shipped weights, book and puzzles have in common.
#pragma once

#include <algorithm>
#include <atomic>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

namespace tictactoe::training {

inline int Cores() { return std::max(static_cast<int>(std::thread::hardware_concurrency()), 1); }

// 0 unless `text` is a whole number.
inline int ReadCount(std::string_view text) {
  int count = 0;
  return std::from_chars(text.begin(), text.end(), count).ptr == text.end() ? count : 0;
}

// Calls `work(worker, i)` for each `i` below `count`, with a thread for each of `workers`.
template <typename Workers, typename Work>
void ShareOut(Workers& workers, size_t count, const Work& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::jthread> threads;
  threads.reserve(workers.size());
  for (auto& worker : workers) {
    threads.emplace_back([&] {
      for (size_t i = next++; i < count; i = next++) work(worker, i);
    });
  }
}

// Empty if there is no such file.
inline std::string TextOf(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// Leaves the old file whole if the program is stopped midway. False if it cannot be written.
template <typename T>
bool ReplaceFile(const std::filesystem::path& path, std::span<T> contents) {
  const std::string draft = path.string() + ".new";
  std::ofstream file(draft, std::ios::binary);
  file.write(reinterpret_cast<const char*>(contents.data()),
             static_cast<std::streamsize>(contents.size_bytes()));
  file.close();
  std::error_code error;
  if (file) std::filesystem::rename(draft, path, error);
  return file && !error;
}

}  // namespace tictactoe::training
