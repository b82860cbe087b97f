#pragma once

#include <string>
#include <string_view>

namespace gridfit::detail {

/// A pattern for regcomp, which is all that the library may depend on.
struct PosixRegex {
  std::string pattern;
  bool ignores_case = false;
};

/// Lets names be matched in the Perl style of --metric. A POSIX pattern keeps its meaning, but for
/// a backslash inside brackets, which no name holds.
PosixRegex to_posix(std::string_view pattern);

}  // namespace gridfit::detail
