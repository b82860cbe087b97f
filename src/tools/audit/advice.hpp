#pragma once

#include "tools/audit/kernel.hpp"

namespace gridfit::tools {

/// All the findings that call for the same thing, so that it is said once.
struct Advice {
  struct Case {
    std::size_t kernel;
    std::size_t finding;
  };

  std::vector<Case> cases;  ///< Most at stake first.
  double time_ns = 0;       ///< Of their kernels.
  std::optional<double> gain_ns_at_most;
  bool matters = false;  ///< At least 1% of the trace's time is at stake.
};

/// What matters comes first, then what is bounded, then what is largest.
std::vector<Advice> rank_advice(const std::vector<AuditedKernel>& kernels, double trace_ns);

}  // namespace gridfit::tools
