#pragma once

// Three views of Group::best, which therefore agree.

#include "tools/document/document.hpp"
#include "tools/report/comparison.hpp"

namespace gridfit::tools {

/// Which cap wins, where, and by how much. Empty if no case has two caps with different grids.
std::vector<std::string> best_caps_in_words(SomeSeries all);

/// A row for each case, or none if no case has two such caps.
Table best_cap_table(SomeSeries all, const RunDevice& device);
Table heat_map(SomeSeries all, const RunDevice& device);

}  // namespace gridfit::tools
