#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridfit::tools {

/// The words of a command, by a shell's rules for quotes and backslashes. Nothing is expanded, and
/// what only a shell could do, such as a pipe, is an Error.
std::vector<std::string> split_command(std::string_view command);

}  // namespace gridfit::tools
