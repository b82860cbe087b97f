#pragma once

// Shared by the library and the tools, and no part of the interface.

#include <gridfit/core/error.hpp>
#include <gridfit/detail/posix_regex.hpp>

#include <regex.h>

#include <array>
#include <functional>
#include <memory>
#include <string>

namespace gridfit::detail {

/// Searches a name for `pattern`. `origin` names the flag or variable in the Error.
inline std::function<bool(const std::string&)> name_filter(const std::string& pattern,
                                                           const std::string& origin) {
  if (pattern.empty()) return [](const std::string&) { return true; };
  // Not std::regex, which overflows the stack on the long names of template kernels.
  auto compiled = std::make_unique<regex_t>();
  const PosixRegex posix = to_posix(pattern);
  const int flags = REG_EXTENDED | REG_NOSUB | (posix.ignores_case ? REG_ICASE : 0);
  if (const int status = regcomp(compiled.get(), posix.pattern.c_str(), flags)) {
    std::array<char, 200> reason{};
    regerror(status, compiled.get(), reason.data(), reason.size());
    throw Error(origin + ": '" + pattern + "' is not a regular expression: " + reason.data());
  }
  const std::shared_ptr<regex_t> regex(compiled.release(), [](regex_t* done) {
    regfree(done);
    delete done;
  });
  return [regex](const std::string& name) {
    return regexec(regex.get(), name.c_str(), 0, nullptr, 0) == 0;
  };
}

}  // namespace gridfit::detail
