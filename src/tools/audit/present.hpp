#pragma once

#include "tools/audit/audit.hpp"
#include "tools/document/document.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools {

/// A terminal or Markdown table holds only the `top` kernels, and all if that is 0.
Document present(const Audit& audit, Format format, std::size_t top);
void write_json(JsonWriter& json, const Audit& audit);

}  // namespace gridfit::tools
