#include "tools/runner/metric.hpp"

#include "tools/support/text.hpp"

#include <pcre2posix.h>

#include <array>

namespace gridfit::tools {

struct Metric::Compiled : regex_t {};

Metric::Metric(const std::string& pattern) {
  auto compiled = std::make_unique<Compiled>();
  if (const int status = regcomp(compiled.get(), pattern.c_str(), 0)) {
    std::array<char, 200> reason{};
    regerror(status, compiled.get(), reason.data(), reason.size());
    fail("--metric: '{}' is not a regular expression: {}", pattern, trim(reason.data()));
  }
  compiled_.reset(compiled.release(), [](Compiled* done) {
    regfree(done);
    delete done;
  });
}

std::optional<std::string> Metric::find_in(const std::string& line) const {
  std::array<regmatch_t, 2> matches{};
  if (regexec(compiled_.get(), line.c_str(), matches.size(), matches.data(), 0) != 0)
    return std::nullopt;
  const regmatch_t match = matches[1].rm_so >= 0 ? matches[1] : matches[0];
  return line.substr(match.rm_so, match.rm_eo - match.rm_so);
}

}  // namespace gridfit::tools
