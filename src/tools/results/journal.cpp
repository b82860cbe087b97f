#include "tools/results/journal.hpp"

#include "tools/results/google_benchmark.hpp"
#include "tools/support/output.hpp"
#include "tools/support/text.hpp"

#include <fcntl.h>

#include <cerrno>
#include <cstring>

namespace gridfit::tools {

void Journal::add(const RunContext& context, const Row& row) {
  // A row that has failed gets no more samples.
  const std::size_t samples = row.status == Status::ok ? row.times.size() : SIZE_MAX;
  const std::size_t written = std::exchange(samples_written_[row.name], samples);
  if (written == samples) return;
  if (size_ == 0) {
    RunContext partial = context;
    partial.is_partial = true;
    write_start_of_run(json_, partial);
  }
  write_entries(json_, row, written);
  json_.flush();
  append_pending();
}

/// Writing the whole file each time would be quadratic, so new entries overwrite the closing
/// brackets and bring their own.
void Journal::append_pending() {
  const std::string closing = json_.closing();
  const std::string text = std::exchange(pending_, {}) + closing;
  const auto write_at_end = [&](const std::string& bytes) {
    errno = ENOSPC;  // A short write sets none.
    return pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(size_)) ==
           static_cast<ssize_t>(bytes.size());
  };
  if (size_ == 0) {
    write_file(path_, text);
    file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else if (!write_at_end(text)) {
    const int error = errno;
    if (ftruncate(file_.get(), static_cast<off_t>(size_)) == 0) write_at_end(closing);
    fail("cannot write '{}': {}", path_, std::strerror(error));
  }
  size_ += text.size() - closing.size();
}

}  // namespace gridfit::tools
