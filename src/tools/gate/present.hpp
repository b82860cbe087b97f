#pragma once

#include "tools/document/document.hpp"
#include "tools/gate/verdict.hpp"

namespace gridfit::tools {

/// A terminal or Markdown table leaves out the rows that merely pass, once there are many.
Document present(const Verdict& verdict, Format format);
void write_json(JsonWriter& json, const Verdict& verdict);

}  // namespace gridfit::tools
