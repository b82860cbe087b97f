#pragma once

#include "tools/audit/kernel.hpp"

namespace gridfit::tools {

/// `is_largest_grid`: the kernel is never launched with more blocks, as it would not be under a
/// cap.
std::vector<Finding> findings_for(const AuditedKernel& kernel, const std::optional<Device>& device,
                                  bool is_largest_grid);

}  // namespace gridfit::tools
