#include "tools/support/output.hpp"

#include "tools/support/text.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace gridfit::tools {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& path, int error) {
  fail("cannot write '{}': {}", path, std::strerror(error));
}

/// A device or a pipe, such as /dev/stdout, is written in place: renaming would replace it.
bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// A new file beside the target, which becomes the target in one step or is removed.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path) {
    std::error_code error;
    // Through a symbolic link, so that the link stays.
    target_ = fs::weakly_canonical(path, error);
    if (error || path.empty()) refuse(path, error ? error.value() : ENOENT);
    struct stat old{};
    const bool exists = stat(target_.c_str(), &old) == 0;
    if (S_ISDIR(old.st_mode) || path.ends_with('/')) refuse(path, EISDIR);
    if (exists && access(target_.c_str(), W_OK) != 0) refuse(path, errno);

    draft_ = target_.parent_path() / ".gridfit-XXXXXX";
    descriptor_ = mkostemp(draft_.data(), O_CLOEXEC);
    if (descriptor_ < 0) refuse(path, errno);
    const mode_t mask = umask(0);
    umask(mask);
    fchmod(descriptor_, exists ? old.st_mode & 0777 : 0666 & ~mask);
  }
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;

  ~Replacement() {
    close(descriptor_);
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  int descriptor() const { return descriptor_; }

  void commit() {
    if (fsync(descriptor_) != 0 || rename(draft_.c_str(), target_.c_str()) != 0)
      refuse(path_, errno);
    draft_.clear();
  }

 private:
  std::string path_;
  fs::path target_;
  std::string draft_;
  int descriptor_;
};

/// Returns 0, or the error.
int write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return 0;
}

}  // namespace

void check_writable(const std::string& path) {
  if (!is_stream(path)) const Replacement trial(path);
}

void write_file(const std::string& path, std::string_view content) {
  if (is_stream(path)) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    const int error = descriptor < 0 ? errno : write_all(descriptor, content);
    close(descriptor);
    if (error != 0) refuse(path, error);
    return;
  }
  Replacement replacement(path);
  if (const int error = write_all(replacement.descriptor(), content)) refuse(path, error);
  replacement.commit();
}

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "gridfit-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) refuse(path_, errno);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace gridfit::tools
