#pragma once

#include "tools/document/document.hpp"
#include "tools/results/results.hpp"

namespace gridfit::tools {

/// For an application's sweep: whether its answers were checked, a table of its kernels, and, as
/// the last finding, what to do.
void add_application(Document& document, const Run& run);

}  // namespace gridfit::tools
