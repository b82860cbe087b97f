#pragma once

#include "tools/audit/advice.hpp"
#include "tools/audit/ranks.hpp"

namespace gridfit::tools {

/// Dispatches that cannot be judged, for want of something in the trace.
struct Gap {
  std::string_view lacks;
  std::uint64_t dispatches = 0;
  double time_ns = 0;
  std::string message;  ///< With the way to close it.
};

struct Audit {
  std::optional<Agent> gpu;
  std::uint64_t dispatches = 0;
  double time_ns = 0;
  std::vector<AuditedKernel> kernels;  ///< Most time first.
  std::vector<Advice> advice;          ///< Most to win first.
  std::vector<Gap> gaps;
  std::vector<AuditedRank> ranks;  ///< Empty for a single trace.
  std::vector<std::string> notes;

  std::optional<double> blocks_per_cu(const AuditedKernel& kernel) const {
    if (!gpu || kernel.grid == 0) return std::nullopt;
    return static_cast<double>(kernel.grid) / gpu->device.cus;
  }
};

struct AuditOptions {
  std::vector<Agent> machine;  ///< Empty: it is looked for in the trace and then beside it.
  std::vector<std::string> binaries;
};

/// `path` is a trace, or a folder with one or with one per rank.
Audit audit(const std::string& path, const AuditOptions& options);

}  // namespace gridfit::tools
