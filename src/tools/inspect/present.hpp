#pragma once

#include "tools/document/document.hpp"
#include "tools/inspect/inspect.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools {

Document present(const std::vector<InspectedKernel>& kernels);
void write_json(JsonWriter& json, const std::vector<InspectedKernel>& kernels);

}  // namespace gridfit::tools
