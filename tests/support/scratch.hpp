#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>

/// A file that lasts as long as this object.
class ScratchFile {
 public:
  explicit ScratchFile(const std::string& content) {
    close(mkstemp(path_.data()));
    std::ofstream(path_, std::ios::binary) << content;
  }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_ = std::filesystem::temp_directory_path() / "gridfit-test-XXXXXX";
};
