#pragma once

#include "tools/results/context.hpp"

namespace gridfit::tools {

/// The GPU that a context names in its producer's own way, such as rocPRIM's "hdp_name". Google
/// Benchmark has no key for one.
RunDevice device_named_in(const std::vector<std::pair<std::string, std::string>>& context);

}  // namespace gridfit::tools
