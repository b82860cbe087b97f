#pragma once

#include <string>
#include <string_view>

namespace gridfit::tools {

/// Whether `path` is a pipe, a terminal or an open descriptor such as /dev/stdout, which can only
/// be added to.
bool is_stream(const std::string& path);

/// False for an empty file, as mktemp leaves, and for what is not a file.
bool has_content(const std::string& path);

/// Fails now if write_file would be refused, so that no long work is lost. Changes nothing.
void check_writable(const std::string& path);

/// Writes all of `content` or leaves `path` as it was.
void write_file(const std::string& path, std::string_view content);

/// A private folder that is removed with this object.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace gridfit::tools
