#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>
#include <gridfit/detail/name_filter.hpp>
#include <gridfit/detail/names.hpp>

#include "planner.hpp"
#include "process.hpp"
#include "settings.hpp"

#include <cstdio>
#include <cstdlib>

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

}  // namespace detail

void check_settings() { detail::settings(); }

Launch preview_launch(std::string_view platform, const Device& device, Work work,
                      const Policy& policy) {
  const detail::KernelFacts kernel{std::string(platform), device};
  const detail::Directions directions = [&] {
    const detail::LockedProcess process;
    return detail::settings().directions_for(device_key(platform, device.arch, device.cus),
                                             std::string(policy.name));
  }();
  return plan(device, work, policy, {},
              detail::Planner(kernel, directions).override_for(work, policy));
}

void use_profile(const std::string& path) {
  auto profile = detail::load_profile(path);
  const detail::LockedProcess process;
  if (!process->settings) process->settings = detail::read_environment("");
  process->settings->profile.swap(profile);
  ++process->changes;
}

}  // namespace gridfit
