#pragma once

#include <gridfit/core/occupancy.hpp>

#include "tools/audit/trace.hpp"

namespace gridfit::tools {

struct Finding {
  std::string_view kind;
  std::string message;  ///< What was seen, and what to try.
};

struct AuditedKernel : Trace::Shape {
  Resources resources;                 ///< With the profiler's quirks undone.
  std::optional<Occupancy> occupancy;  ///< Empty without a device or a launch shape.
  std::vector<Finding> findings;
};

struct Audit {
  std::optional<Device> device;
  std::uint64_t dispatches = 0;
  double time_ns = 0;
  std::vector<AuditedKernel> kernels;  ///< Most time first.
  std::vector<std::string> notes;
};

struct AuditOptions {
  std::optional<Device> device;
  std::string agents_file;
};

/// Without a device in `options`, it is looked for in the trace and then beside it.
Audit audit(const std::string& path, const AuditOptions& options);

/// `is_largest_grid`: the kernel is never launched with more blocks, as it would not be under a
/// cap.
std::vector<Finding> findings_for(const AuditedKernel& kernel, const std::optional<Device>& device,
                                  bool is_largest_grid);

}  // namespace gridfit::tools
