#include "service/sql/work_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "service/sql/sqlite_files.h"

namespace tictactoe::service {
namespace {

std::string WorkFolderOf(const std::string& database) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(database, ignored).string() + ".work";
}

Descriptor MakeAndOpenFolder(const std::string& path) {
  if (mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) return Descriptor(-1);
  return Descriptor(open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

WorkFolder::WorkFolder(const std::string& database)
    : path_(WorkFolderOf(database)), folder_(MakeAndOpenFolder(path_)) {
  if (!folder_.ok()) {
    status_ = SystemError();
  } else if (flock(folder_.get(), LOCK_EX | LOCK_NB) != 0) {
    status_ = absl::UnavailableError("another backup or restore is under way");
  } else {
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator(path_, ignored)) {
      std::filesystem::remove_all(entry, ignored);
    }
  }
}

WorkFolder::~WorkFolder() {
  if (std::error_code ignored; status_.ok()) std::filesystem::remove_all(path_, ignored);
}

}  // namespace tictactoe::service
