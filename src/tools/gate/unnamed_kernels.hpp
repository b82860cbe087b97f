#pragma once

#include "tools/results/launch_log.hpp"

namespace gridfit::tools {

/// The name under which each kernel of `log` meets its partner in `other`. Version 0.1 only
/// numbered the kernels of the cpu platform, so those take the names of a newer log's, in the order
/// of their first launches.
std::vector<std::string> names_for_pairing(const LaunchLog& log, const LaunchLog& other);

}  // namespace gridfit::tools
