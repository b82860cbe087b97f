#pragma once

// A comparison for each kind of input. Sides from different devices are an Error.

#include "tools/gate/thresholds.hpp"
#include "tools/gate/verdict.hpp"
#include "tools/inspect/inspect.hpp"
#include "tools/results/read.hpp"

namespace gridfit::tools {

struct GateOptions {
  Thresholds thresholds;
  bool allow_removed = false;
};

/// Rows with different kinds of figure are an Error.
Verdict compare_times(const Results& base, const Results& head, const GateOptions& options);

/// Grids and idle blocks, which have no noise.
Verdict compare_counts(const Recording& base, const Recording& head, const GateOptions& options);

/// Occupancy and scratch, in two binaries.
Verdict compare_resources(const Inspection& base, const Inspection& head,
                          const GateOptions& options);

}  // namespace gridfit::tools
