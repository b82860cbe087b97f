#pragma once

// What a sweep on the cpu platform can say of the real device, whose grids it launches.

#include "tools/document/document.hpp"
#include "tools/report/idle_cost.hpp"

namespace gridfit::tools {

/// The most idle blocks of any policy, and the most that they can cost.
std::string idle_blocks_in_words(SomeSeries all, const RunDevice& device, const IdleCosts& costs);

Table idle_block_table(SomeSeries all);
Table idle_cost_table(SomeSeries all, const RunDevice& device, const IdleCosts& costs);

}  // namespace gridfit::tools
