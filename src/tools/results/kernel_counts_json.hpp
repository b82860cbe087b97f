#pragma once

#include "tools/results/kernel_counts.hpp"
#include "tools/support/json.hpp"
#include "tools/support/json_reader.hpp"

namespace gridfit::tools {

/// From a log's kernel, one of its shapes, or what to_json wrote: all use the same keys.
KernelCounts counts_in(const Record& record);

/// `object`, with the counts added.
Json to_json(const KernelCounts& counts, Json object);

}  // namespace gridfit::tools
