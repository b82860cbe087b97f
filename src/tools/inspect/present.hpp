#pragma once

#include "tools/document/document.hpp"
#include "tools/inspect/inspect.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools {

/// A row for each kernel and architecture, where its builds agree. `top` rows, or all if that is 0.
Document present(const std::vector<InspectedKernel>& kernels, Format format, std::size_t top);
void write_json(JsonWriter& json, const std::vector<InspectedKernel>& kernels);

}  // namespace gridfit::tools
