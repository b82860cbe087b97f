#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>

#include "names.hpp"
#include "posix_regex.hpp"
#include "process.hpp"
#include "settings.hpp"

#include <regex.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>

namespace gridfit {
namespace detail {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool log_as_json(const std::string& log) {
  const std::string format = lowercase(variable("GRIDFIT_LOG_FORMAT"));
  if (format.empty()) return log.size() > 5 && lowercase(log.substr(log.size() - 5)) == ".json";
  if (format != "text" && format != "json") {
    throw Error("GRIDFIT_LOG_FORMAT: '" + format + "' is not a format: give text or json");
  }
  return format == "json";
}

std::optional<Settings::EntriesByKernel> load_profile(const std::string& path) {
  if (path.empty()) return std::nullopt;
  Profile profile = read_profile(path);
  for (const std::string& warning : profile.warnings())
    std::fprintf(stderr, "gridfit: warning: in the profile %s, %s\n", path.c_str(),
                 warning.c_str());
  Settings::EntriesByKernel by_kernel;
  for (ProfileEntry& entry : profile.entries) {
    Profile& own = by_kernel[entry.kernel];
    own.entries.push_back(std::move(entry));
  }
  return by_kernel;
}

Settings read_environment(const std::string& profile_path) {
  Settings read;
  const std::string cap = variable("GRIDFIT_MAX_BLOCKS_PER_CU");
  if (!cap.empty()) read.cap = parse_cap(cap, "GRIDFIT_MAX_BLOCKS_PER_CU");
  read.capped_kernels = variable("GRIDFIT_KERNELS");
  name_filter(read.capped_kernels, "GRIDFIT_KERNELS");
  read.profile = load_profile(profile_path);
  read.log = variable("GRIDFIT_LOG");
  read.log_as_json = log_as_json(read.log);
  return read;
}

}  // namespace

Directions Settings::directions_for(const DeviceKey& device, const std::string& kernel) const {
  Directions directions;
  if (cap.kind != Cap::Kind::unset) {
    const auto is_capped = name_filter(capped_kernels, "GRIDFIT_KERNELS");
    if (is_capped(kernel) || is_capped(demangle(kernel))) directions.environment_cap = cap;
  }
  directions.has_profile = profile.has_value();
  if (!profile) return directions;
  for (const std::string& name : {kernel, std::string("*")}) {
    const auto found = profile->find(name);
    if (found == profile->end()) continue;
    const std::vector<ProfileEntry> entries = found->second.entries_for(device, name);
    directions.entries.insert(directions.entries.end(), entries.begin(), entries.end());
  }
  return directions;
}

const Settings& settings() {
  const LockedProcess process;
  if (!process->settings) process->settings = read_environment(variable("GRIDFIT_PROFILE"));
  return *process->settings;
}

std::function<bool(const std::string&)> name_filter(const std::string& pattern,
                                                    const std::string& origin) {
  if (pattern.empty()) return [](const std::string&) { return true; };
  // Not std::regex, which overflows the stack on the long names of template kernels.
  auto compiled = std::make_unique<regex_t>();
  const PosixRegex posix = to_posix(pattern);
  const int flags = REG_EXTENDED | REG_NOSUB | (posix.ignores_case ? REG_ICASE : 0);
  if (const int status = regcomp(compiled.get(), posix.pattern.c_str(), flags)) {
    std::array<char, 200> reason{};
    regerror(status, compiled.get(), reason.data(), reason.size());
    throw Error(origin + ": '" + pattern + "' is not a regular expression: " + reason.data());
  }
  const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
  return [regex](const std::string& name) {
    return regexec(regex.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
}

}  // namespace detail

void use_profile(const std::string& path) {
  auto profile = detail::load_profile(path);
  const detail::LockedProcess process;
  if (!process->settings) process->settings = detail::read_environment("");
  process->settings->profile.swap(profile);
  ++process->changes;
}

}  // namespace gridfit
