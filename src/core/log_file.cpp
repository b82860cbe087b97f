// When and where the launch log is written.

#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>

#include "process.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace gridfit {
namespace detail {
namespace {

namespace fs = std::filesystem;

bool this_copy_writes_at_exit = false;

/// A terminal, a pipe or /dev/stdout, which is added to. Any other file is replaced.
bool is_stream(const fs::path& path) {
  const std::string text = path;
  const bool names_a_descriptor = text.rfind("/dev/std", 0) == 0 ||
                                  text.rfind("/dev/fd/", 0) == 0 || text.rfind("/proc/", 0) == 0;
  return names_a_descriptor || fs::is_other(path);
}

fs::path log_path(const LockedProcess& process) {
  const std::string pid = std::to_string(getpid());
  std::string name = process->settings->log;
  const bool has_pid = name.find("%p") != std::string::npos;
  for (auto at = name.find("%p"); at != std::string::npos; at = name.find("%p", at))
    name.replace(at, 2, pid);
  fs::path path = fs::path(process->log_folder) / name;

  // Whoever would overwrite another's log writes beside it.
  std::string mark = process->log.was_open_in_parent && !has_pid ? "-" + pid : "";
  if (process->unlike_copies > 0) mark += "-copy" + std::to_string(process->unlike_copies + 1);
  if (is_stream(path)) return path;
  while (fs::is_symlink(path)) path = path.parent_path() / fs::read_symlink(path);
  return path.replace_filename(path.stem().string() + mark + path.extension().string());
}

bool put(const fs::path& path, const char* mode, const std::string& text) {
  std::FILE* const file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool written = std::fputs(text.c_str(), file) >= 0;
  return std::fclose(file) == 0 && written;
}

/// A kill or a full disk leaves the old file whole.
bool replace(const fs::path& path, const std::string& text) {
  const fs::path draft = path.string() + "." + std::to_string(getpid()) + ".part";
  if (put(draft, "w", text) && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  std::remove(draft.c_str());
  errno = cause;
  return false;
}

void write_sums() {
  const LockedProcess process;
  const LaunchLog::Entries entries = process->log.summed();
  if (entries.empty()) return;
  const Settings& chosen = *process->settings;
  const std::string text = chosen.log_as_json ? log_as_json(entries) : log_as_text(entries);
  if (chosen.log == "stderr") {
    std::fputs(text.c_str(), stderr);
    return;
  }
  try {
    const fs::path path = log_path(process);
    if (is_stream(path) ? put(path, "a", text) : replace(path, text)) return;
    throw fs::filesystem_error("", std::error_code(errno, std::generic_category()));
  } catch (const fs::filesystem_error& error) {
    throw Error("cannot write the launch log " + chosen.log + ": " + error.code().message());
  }
}

void write_at_exit() {
  try {
    write_log();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gridfit: %s\n", error.what());
  }
}

/// Static destructors may still launch. A handler that is registered this late runs after those of
/// the program and of every library.
__attribute__((destructor(101))) void write_after_everything() {
  if (this_copy_writes_at_exit) std::atexit(write_at_exit);
}

}  // namespace

void open_log() {
  {
    const LockedProcess process;
    if (process->log.is_open || settings().log.empty()) return;
    process->log.is_open = this_copy_writes_at_exit = true;
    std::error_code no_folder;
    if (process->log_folder.empty()) process->log_folder = fs::current_path(no_folder);
  }
  stay_loaded();
}

}  // namespace detail

void write_log() {
  const std::vector<void (*)()> collectors = detail::LockedProcess()->log.collectors;
  for (const auto collect : collectors) collect();
  detail::write_sums();
}

}  // namespace gridfit
