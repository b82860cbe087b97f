#pragma once

#include <gridfit/core/policy.hpp>
#include <gridfit/core/profile.hpp>

#include <atomic>
#include <functional>
#include <optional>
#include <string>

namespace gridfit::detail {

/// What steers this process from outside. Immutable and never freed, so it needs no lock.
struct Settings {
  Cap cap;                                                 ///< GRIDFIT_MAX_BLOCKS_PER_CU
  std::function<bool(const std::string&)> cap_applies_to;  ///< GRIDFIT_KERNELS
  std::optional<Profile> profile;                          ///< GRIDFIT_PROFILE, or use_profile
  std::string log;                                         ///< GRIDFIT_LOG
  bool log_as_json = false;                                ///< GRIDFIT_LOG_FORMAT
};

/// Reads the environment on first use. A bad value is an Error each time.
const Settings& settings();

/// What settings() last returned, or null. Cheap enough for a hot path.
extern std::atomic<const Settings*> published_settings;

/// Searches a kernel's name for `pattern`. `origin` names the flag or variable in the Error.
std::function<bool(const std::string&)> name_filter(const std::string& pattern,
                                                    const std::string& origin);

}  // namespace gridfit::detail
