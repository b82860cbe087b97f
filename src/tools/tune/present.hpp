#pragma once

#include "tools/document/document.hpp"
#include "tools/tune/application.hpp"
#include "tools/tune/tune.hpp"

namespace gridfit::tools {

Document present(const Tuning& tuning);
void write_json(JsonWriter& json, const Tuning& tuning);

Document present(const ApplicationTuning& tuning);
void write_json(JsonWriter& json, const ApplicationTuning& tuning);

}  // namespace gridfit::tools
