#pragma once

#include <memory>
#include <optional>
#include <string>

namespace gridfit::tools {

/// Finds an application's own figure in its output, by a Perl-style regular expression.
class Metric {
 public:
  explicit Metric(const std::string& pattern);

  /// The text of the first group, or of the whole match if there is no group.
  std::optional<std::string> find_in(const std::string& line) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace gridfit::tools
