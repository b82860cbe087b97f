#include "tools/support/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

namespace gridfit::tools {
namespace {

bool is_still_at(const std::string& path, const Descriptor& file) {
  struct stat named{};
  struct stat opened{};
  return stat(path.c_str(), &named) == 0 && fstat(file.get(), &opened) == 0 &&
         named.st_ino == opened.st_ino;
}

}  // namespace

// The lock is a file of its own: writing replaces the real one, and NFS cannot lock a folder.
FileLock::FileLock(const std::string& path) {
  std::error_code ignored;
  std::filesystem::path target = std::filesystem::weakly_canonical(path, ignored);
  lock_path_ = target.replace_filename("." + target.filename().string() + ".lock");
  // The last holder removes the file, so whoever waited for it must start again.
  do {
    file_ = Descriptor(open(lock_path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  } while (flock(file_.get(), LOCK_EX) == 0 && !is_still_at(lock_path_, file_));
}

FileLock::~FileLock() {
  if (file_.get() >= 0) unlink(lock_path_.c_str());
}

}  // namespace gridfit::tools
