#pragma once

#include "tools/document/document.hpp"
#include "tools/inspect/inspect.hpp"

#include <functional>

namespace gridfit::tools {

Document present(const std::vector<InspectedKernel>& kernels);

/// In pieces, since a large library gives tens of megabytes.
void write_json(const std::vector<InspectedKernel>& kernels,
                const std::function<void(std::string_view)>& write);

}  // namespace gridfit::tools
