#pragma once

#include <gridfit/core/profile.hpp>

#include "tools/runner/sampling.hpp"
#include "tools/tune/race.hpp"

namespace gridfit::tools {

/// All that a profile can tell apart: a kernel, who knows its count, and the size that the host
/// knows. Cases that differ only in a count on the device share a site, and so share a cap.
struct Site {
  struct Candidate {
    std::string policy;
    std::uint32_t block = 0;  ///< 0: the kernel's own.
  };

  std::string benchmark;
  std::string kernel_key;  ///< One per line. Empty if the kernel has no name.
  ProfileEntry::Counted counted = ProfileEntry::Counted::any;
  std::uint64_t items = 0;

  std::vector<Candidate> candidates;  ///< The default first.
  std::vector<Arms> cases;            ///< For each, an arm per candidate.

  /// For each of `chosen`, its samples after the first `skipped`, as geometric means over the
  /// cases.
  Costs costs(const std::vector<std::size_t>& chosen,
              const std::vector<std::size_t>& skipped) const;
};

/// Arms must have been run once. Those that no profile can express, such as `exact`, are left out.
/// A site without the default or cap 8 has no candidates.
std::vector<Site> sites_of(const Arms& arms);

}  // namespace gridfit::tools
