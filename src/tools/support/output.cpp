#include "tools/support/output.hpp"

#include "tools/support/descriptor.hpp"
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

/// Where `path` leads, whether or not a file is there yet.
struct ResolvedPath {
  explicit ResolvedPath(const std::string& path) : file(path) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int links = 0; fs::is_symlink(file, error); ++links) {
      if (links == most_links) refuse(path, ELOOP);
      if (fs::equivalent(file.parent_path(), "/proc/self/fd", error)) {
        descriptor = std::stoi(file.filename());
        return;
      }
      file = file.parent_path() / fs::read_symlink(file);
    }
  }

  bool is_stream() const {
    std::error_code ignored;
    return descriptor || fs::is_other(file, ignored);
  }

  fs::path file;
  std::optional<int> descriptor;  ///< Opening it afresh would lose its place in a file.
};

/// A new file beside the target, which becomes the target in one step or is removed.
class Replacement {
 public:
  explicit Replacement(const std::string& path) : path_(path), target_(ResolvedPath(path).file) {
    if (path.empty()) refuse(path, ENOENT);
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

bool is_stream(const std::string& path) { return ResolvedPath(path).is_stream(); }

bool has_content(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && !fs::is_empty(path, ignored);
}

void check_writable(const std::string& path) {
  if (!is_stream(path)) const Replacement trial(path);
}

void write_file(const std::string& path, std::string_view content) {
  if (const ResolvedPath target(path); target.is_stream()) {
    const Descriptor stream(target.descriptor ? dup(*target.descriptor)
                                              : open(path.c_str(), O_WRONLY | O_CLOEXEC));
    const int error = stream.get() < 0 ? errno : write_all(stream.get(), content);
    if (error != 0 && error != EPIPE) refuse(path, error);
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
