#pragma once

#include "tools/support/descriptor.hpp"

#include <string>

namespace gridfit::tools {

/// Waits until no other process holds the lock for `path`, and holds it. Where the file system has
/// no locks, or nothing can be made beside `path`, it holds nothing.
class FileLock {
 public:
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string lock_path_;
  Descriptor file_;
};

}  // namespace gridfit::tools
