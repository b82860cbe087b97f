#pragma once

// Counts vary from launch to launch, so caps are compared only within a stratum: launches of about
// the same count. A kernel's time under a cap is then the sum over its strata.

#include "tools/trials/kernel_times.hpp"

namespace gridfit::tools {

/// How much longer some launches would have taken, had all of them had one candidate.
struct Effect {
  Effect& operator+=(const Effect& more);
  double deviation() const;

  double ns = 0;
  double variance = 0;
  double run_deviation = 0;  ///< From differences between runs, which no more launches lessen.
  bool was_tried = false;
  bool changes_a_grid = false;
};

struct Stratum {
  Stratum& operator+=(const Stratum& more);

  bool host_count = false;
  std::uint64_t min_size = UINT64_MAX;
  std::uint64_t max_size = 0;
  double launches = 0;
  double own_ns = 0;            ///< Of all its launches, under the program's own cap.
  std::vector<Effect> effects;  ///< For each candidate.
};

/// In order of who knows the count, and then of size.
std::vector<Stratum> strata_of(const std::vector<TimedLaunch>& sample, std::size_t candidates);

}  // namespace gridfit::tools
