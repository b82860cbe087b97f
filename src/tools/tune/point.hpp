#pragma once

#include <gridfit/core/profile.hpp>

#include "tools/runner/sampling.hpp"
#include "tools/tune/race.hpp"

namespace gridfit::tools {

/// All that a profile can tell apart: a kernel, who knows its count, and the size that the host
/// knows. Cases that differ only in a count on the device share a point, and so share a cap.
struct TuningPoint {
  struct Candidate {
    friend bool operator==(const Candidate&, const Candidate&) = default;
    friend bool operator<(const Candidate& a, const Candidate& b) {
      return std::tie(a.policy, a.block) < std::tie(b.policy, b.block);
    }

    GridPolicy policy;
    std::uint32_t block = 0;  ///< 0: the kernel's own.
  };

  std::string benchmark;
  std::string kernel_key;  ///< One per line. Empty if the kernel has no name.
  ProfileEntry::Counted counted = ProfileEntry::Counted::any;
  std::uint64_t items = 0;

  bool no_cap_changed_a_grid = false;

  std::vector<Candidate> candidates;  ///< The default first.
  std::vector<Arms> cases;            ///< For each, an arm per candidate.

  /// Whether a candidate's grids differ from the default's in any case. If not, a gain is noise.
  bool changes_a_grid(std::size_t candidate) const;

  /// For each of `chosen`, its samples after the first `skipped`, as geometric means over the
  /// cases.
  Costs costs(const std::vector<std::size_t>& chosen,
              const std::vector<std::size_t>& skipped) const;
};

/// Arms must have been run once. Those that no profile can express, such as `exact`, are left out.
/// A point without the default or cap 8 has no candidates.
std::vector<TuningPoint> points_of(const Arms& arms);

}  // namespace gridfit::tools
