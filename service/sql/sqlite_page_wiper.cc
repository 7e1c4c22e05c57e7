#include "service/sql/sqlite_page_wiper.h"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace tictactoe::service {
namespace {

// The first byte of a page of a tree, by SQLite's file format.
enum PageKind : uint8_t { kIndexBranch = 2, kTableBranch = 5, kIndexLeaf = 10, kTableLeaf = 13 };

// Any other page that is in use starts with a page's number, in four bytes. So its first byte could
// be taken for one of those only in a file of twice this many pages.
constexpr int64_t kMostPagesToWipe = 1 << 24;

// What lies between the pointers to a page's cells and the cells. Empty for a page of no tree.
std::span<uint8_t> UnusedMiddleOf(std::span<uint8_t> page) {
  const bool is_leaf = page[0] == kIndexLeaf || page[0] == kTableLeaf;
  if (!is_leaf && page[0] != kIndexBranch && page[0] != kTableBranch) return {};
  const auto number_at = [&](size_t place) { return 256 * size_t{page[place]} + page[place + 1]; };
  const size_t end_of_pointers = (is_leaf ? 8 : 12) + 2 * number_at(3);
  const size_t start_of_cells = number_at(5);
  if (end_of_pointers > start_of_cells || start_of_cells > page.size()) return {};
  return page.subspan(end_of_pointers, start_of_cells - end_of_pointers);
}

}  // namespace

void SqlitePageWiper::Attach(sqlite3* db) {
  sqlite3_file* file = nullptr;
  sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
  real_ = file->pMethods;
  static_cast<sqlite3_io_methods&>(*this) = *real_;
  xWrite = Write;
  file->pMethods = this;
}

// SQLite writes this file in whole pages. The first has the file's header, and no row of ours.
int SqlitePageWiper::Write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
  const sqlite3_io_methods& real = *static_cast<const SqlitePageWiper*>(file->pMethods)->real_;
  const auto* first = static_cast<const uint8_t*>(bytes);
  std::vector<uint8_t> page(first, first + size);
  sqlite3_int64 file_size = 0;
  const bool measured = real.xFileSize(file, &file_size) == SQLITE_OK;
  if (offset > 0 && measured && file_size / size < kMostPagesToWipe) {
    std::ranges::fill(UnusedMiddleOf(page), 0);
  }
  return real.xWrite(file, page.data(), size, offset);
}

}  // namespace tictactoe::service
