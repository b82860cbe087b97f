#pragma once

#include "tools/document/document.hpp"
#include "tools/gate/gate.hpp"

namespace gridfit::tools {

/// A terminal or Markdown table leaves out the rows that merely pass, once there are many.
Document present(const Ruling& ruling, Format format);
std::string to_json(const Ruling& ruling);

}  // namespace gridfit::tools
