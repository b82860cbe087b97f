#pragma once

#include "document/document.hpp"
#include "tune/tune.hpp"

namespace gridfit {

Document present(const Tuning& tuning);
std::string to_json(const Tuning& tuning);

}  // namespace gridfit
