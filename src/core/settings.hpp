#pragma once

#include <gridfit/core/policy.hpp>
#include <gridfit/core/profile.hpp>

#include "trials.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gridfit::detail {

/// What the environment and the profile ask of one kernel on one device.
struct Directions {
  Cap environment_cap;
  bool has_profile = false;
  std::vector<ProfileEntry> entries;  ///< The first that covers a launch holds.
};

/// What steers a process from outside.
struct Settings {
  using EntriesByKernel = std::map<std::string, Profile>;

  Directions directions_for(const DeviceKey& device, const std::string& kernel) const;
  bool may_cap(const std::string& kernel) const;

  Cap cap;                                 ///< GRIDFIT_MAX_BLOCKS_PER_CU
  std::string capped_kernels;              ///< GRIDFIT_KERNELS
  std::optional<EntriesByKernel> profile;  ///< GRIDFIT_PROFILE, or use_profile
  std::string log;                         ///< GRIDFIT_LOG
  bool log_as_json = false;                ///< GRIDFIT_LOG_FORMAT
  Trials trials;
};

/// Reads the environment on first use. A bad value is an Error each time. Where another thread may
/// call use_profile, hold the process's lock while using the result.
const Settings& settings();

}  // namespace gridfit::detail
