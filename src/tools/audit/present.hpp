#pragma once

#include "tools/audit/audit.hpp"
#include "tools/document/document.hpp"
#include "tools/support/json_writer.hpp"

namespace gridfit::tools {

struct AuditView {
  std::size_t top = 0;  ///< The rows of a terminal or Markdown table. 0: all.
  bool has_full_names = false;
};

Document present(const Audit& audit, Format format, const AuditView& view);
void write_json(JsonWriter& json, const Audit& audit);

}  // namespace gridfit::tools
