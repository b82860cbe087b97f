#pragma once

#include <string>
#include <string_view>

namespace gridfit::tools {

/// Reads `path` as a `kind` of input (binary, trace, agents, results, spec or profile), and does
/// with it what the tools do. Anything but an Error that escapes is a bug.
void read_as(std::string_view kind, const std::string& path);

}  // namespace gridfit::tools
