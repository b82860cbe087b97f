#pragma once

#include "tools/audit/audit.hpp"
#include "tools/gate/gate.hpp"

namespace gridfit::tools {

/// The time per call of each kernel in two profiler traces, ranked by the time lost. Only a kernel
/// that matters to the total can fail.
Verdict compare_traces(const Audit& base, const Audit& head, const GateOptions& options);

}  // namespace gridfit::tools
