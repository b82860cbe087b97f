#pragma once

#include "io/json.hpp"
#include "io/json_reader.hpp"
#include "results/kernel_counts.hpp"

namespace gridfit {

/// From a log's kernel, one of its shapes, or what to_json wrote: all use the same keys.
KernelCounts counts_in(const Record& record);

/// `object`, with the counts added.
Json to_json(const KernelCounts& counts, Json object);

}  // namespace gridfit
