#pragma once

#include "tools/document/document.hpp"
#include "tools/tune/tune.hpp"

namespace gridfit::tools {

Document present(const Tuning& tuning);
std::string to_json(const Tuning& tuning);

}  // namespace gridfit::tools
