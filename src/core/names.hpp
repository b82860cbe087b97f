#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridfit::detail {

std::string lowercase(std::string_view text);

/// As a string of JSON or C++, so that a name cannot break a line.
std::string in_quotes(std::string_view text);

/// The candidate with the fewest edits from `name`, for "did you mean".
std::string nearest(std::string_view name, const std::vector<std::string>& candidates);

/// `symbol` itself if it is not a mangled C++ name.
std::string demangle(const std::string& symbol);

/// Whether a demangled name involves a lambda, whose number shifts as code is edited.
bool names_a_lambda(std::string_view demangled);

}  // namespace gridfit::detail
