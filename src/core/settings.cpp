#include <gridfit/core/error.hpp>
#include <gridfit/core/settings.hpp>
#include <gridfit/detail/name_filter.hpp>
#include <gridfit/detail/names.hpp>

#include "planner.hpp"
#include "process.hpp"
#include "settings.hpp"

#include <algorithm>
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

Settings::EntriesByKernel by_kernel(Profile profile, const std::string& path) {
  for (const std::string& warning : profile.warnings())
    std::fprintf(stderr, "gridfit: warning: in the profile %s, %s\n", path.c_str(),
                 warning.c_str());
  Settings::EntriesByKernel grouped;
  for (ProfileEntry& entry : profile.entries) {
    Profile& own = grouped[entry.kernel];
    own.entries.push_back(std::move(entry));
  }
  return grouped;
}

std::optional<Settings::EntriesByKernel> load_profile(const std::string& path) {
  if (path.empty()) return std::nullopt;
  return by_kernel(read_profile(path), path);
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
  read.trials = Trials::from_environment();
  return read;
}

}  // namespace

bool Settings::may_cap(const std::string& kernel) const {
  const auto matches = name_filter(capped_kernels, "GRIDFIT_KERNELS");
  return matches(kernel) || matches(demangle(kernel));
}

Directions Settings::directions_for(const DeviceKey& device, const std::string& kernel) const {
  Directions directions;
  if (cap.kind != Cap::Kind::unset && may_cap(kernel)) directions.environment_cap = cap;
  const auto add_from = [&](const EntriesByKernel& source) {
    for (const std::string& name : {kernel, std::string("*")}) {
      const auto found = source.find(name);
      if (found == source.end()) continue;
      const std::vector<ProfileEntry> entries = found->second.entries_for(device, name);
      directions.entries.insert(directions.entries.end(), entries.begin(), entries.end());
    }
  };
  if (profile) add_from(*profile);
  add_from(LockedProcess()->embedded_profile);
  directions.has_profile = profile || !directions.entries.empty();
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

void embed_profile(std::string_view json) {
  detail::Settings::EntriesByKernel added =
      detail::by_kernel(parse_profile(json), "that is embedded");
  const detail::LockedProcess process;
  for (auto& [kernel, profile] : added) {
    // Merging lets the last of two entries hold, and a profile the first.
    std::reverse(profile.entries.begin(), profile.entries.end());
    process->embedded_profile[kernel].merge_all(profile.entries);
  }
  ++process->changes;
}

void use_profile(const std::string& path) {
  auto profile = detail::load_profile(path);
  const detail::LockedProcess process;
  if (!process->settings) process->settings = detail::read_environment("");
  process->settings->profile.swap(profile);
  ++process->changes;
}

}  // namespace gridfit
