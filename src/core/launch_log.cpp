#include "launch_log.hpp"

#include "names.hpp"
#include "settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

namespace gridfit::detail {
namespace {

using std::to_string;

/// A JSON string. The text form uses it too, so that a name cannot break a line.
std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ') {
      std::array<char, 8> escape{};
      std::snprintf(escape.data(), escape.size(), "\\u%04x", letter);
      result += escape.data();
    } else {
      if (letter == '"' || letter == '\\') result += '\\';
      result += letter;
    }
  }
  return result + '"';
}

struct Log {
  std::string destination;
  bool as_json = false;
  std::mutex mutex;
  std::map<const void*, std::size_t> unnamed;
  std::map<std::tuple<std::string, std::string, std::uint32_t>, LogEntry> entries;

  std::string path() const {
    std::string result = destination;
    for (auto at = result.find("%p"); at != std::string::npos; at = result.find("%p", at)) {
      result.replace(at, 2, to_string(getpid()));
    }
    return result;
  }

  std::string summary() const {
    std::string text = as_json ? R"({"gridfit_log": 1, "kernels": [)" : "gridfit launch log\n";
    const char* separator = "\n";
    for (const auto& [key, entry] : entries) {
      text += as_json ? std::exchange(separator, ",\n") + entry.as_json() : entry.as_text();
    }
    return as_json ? text + "\n]}\n" : text;
  }
};

// Never destroyed, so that a launch from a static destructor is safe.
Log& the_log() {
  static auto* const log = new Log;
  return *log;
}

void write_log() {
  Log& log = the_log();
  const std::lock_guard lock(log.mutex);
  const bool to_stderr = log.destination == "stderr";
  std::FILE* const file = to_stderr ? stderr : std::fopen(log.path().c_str(), "w");
  bool written = file != nullptr && std::fputs(log.summary().c_str(), file) >= 0;
  if (file != nullptr && !to_stderr) written = std::fclose(file) == 0 && written;
  if (!written) {
    std::fprintf(stderr, "gridfit: cannot write the launch log %s: %s\n", log.path().c_str(),
                 std::strerror(errno));
  }
}

}  // namespace

LogEntry::LogEntry(DeviceKey device, std::string device_name, std::string kernel)
    : device_(std::move(device)),
      device_name_(std::move(device_name)),
      kernel_(std::move(kernel)) {}

bool LogEntry::Shape::operator<(const Shape& other) const {
  return std::tie(block, cap, source) < std::tie(other.block, other.cap, other.source);
}

void LogEntry::add(Tallies& tallies, const Launch& launch) {
  if (launch.empty()) return;
  LaunchTally& tally = tallies[{launch.block.total(), launch.max_blocks_per_cu, launch.cap_source}];
  const std::uint64_t grid = launch.grid.total();
  tally.min_grid = tally.launches++ == 0 ? grid : std::min(tally.min_grid, grid);
  tally.max_grid = std::max(tally.max_grid, grid);
  tally.blocks += grid;
  if (launch.work.kind == Work::Kind::exact) {
    tally.idle_blocks += launch.idle_blocks(launch.work.items);
  } else {
    ++tally.uncounted;
  }
}

void LogEntry::planned(const Launch& launch, bool profile_missed) {
  const std::lock_guard lock(mutex_);
  add(planned_, launch);
  if (profile_missed) ++profile_misses_;
}

void LogEntry::launched(const Launch& launch) {
  const std::lock_guard lock(mutex_);
  add(launched_, launch);
}

std::string LogEntry::as_text() const {
  const std::lock_guard lock(mutex_);
  std::string text = in_quotes(demangle(kernel_)) + " on " + device_.platform + " " + device_.arch +
                     " with " + to_string(device_.cus) + " CUs\n";
  for (const auto& [shape, tally] : reported()) {
    text += "  launches " + to_string(tally.launches) + ", grid " + to_string(tally.min_grid);
    if (tally.max_grid != tally.min_grid) text += " to " + to_string(tally.max_grid);
    text += ", block " + to_string(shape.block);
    text += shape.cap == 0 ? ", no cap" : ", cap " + to_string(shape.cap);
    text.append(" (").append(gridfit::to_string(shape.source)).append("), idle blocks ");
    text += tally.uncounted > 0 ? "not known to the host" : to_string(tally.idle_blocks);
    text += '\n';
  }
  if (profile_misses_ > 0) {
    text += "  profile misses " + to_string(profile_misses_) +
            ": no entry for this platform, device, kernel and size\n";
  }
  return text;
}

std::string LogEntry::as_json() const {
  const std::lock_guard lock(mutex_);
  const auto field = [](const char* key, const std::string& value) {
    return ", " + in_quotes(key) + ": " + value;
  };
  std::string shapes;
  for (const auto& [shape, tally] : reported()) {
    shapes += shapes.empty() ? "{" : ", {";
    shapes +=
        "\"launches\": " + to_string(tally.launches) + field("blocks", to_string(tally.blocks)) +
        field("min_grid", to_string(tally.min_grid)) +
        field("max_grid", to_string(tally.max_grid)) + field("block", to_string(shape.block)) +
        field("max_blocks_per_cu", to_string(shape.cap)) +
        field("cap_source", in_quotes(gridfit::to_string(shape.source))) +
        field("idle_blocks", tally.uncounted > 0 ? "null" : to_string(tally.idle_blocks)) + "}";
  }
  return "  {\"kernel\": " + in_quotes(kernel_) + field("platform", in_quotes(device_.platform)) +
         field("device", in_quotes(device_name_)) + field("arch", in_quotes(device_.arch)) +
         field("cus", to_string(device_.cus)) +
         field("profile_misses", to_string(profile_misses_)) + field("shapes", "[" + shapes + "]") +
         "}";
}

LogEntry* log_entry(const Settings& settings, const DeviceKey& device,
                    const std::string& device_name, const std::string& kernel,
                    const void* identity) {
  if (settings.log.empty()) return nullptr;
  Log& log = the_log();
  const std::lock_guard lock(log.mutex);
  if (log.entries.empty()) {
    log.destination = settings.log;
    log.as_json = settings.log_as_json;
    std::atexit(write_log);
  }
  std::string name = kernel;
  if (name.empty()) {
    const std::size_t number = log.unnamed.emplace(identity, log.unnamed.size() + 1).first->second;
    name = "unnamed kernel " + to_string(number);
  }
  return &log.entries.try_emplace({name, device.arch, device.cus}, device, device_name, name)
              .first->second;
}

}  // namespace gridfit::detail
