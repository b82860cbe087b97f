#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gridfit::tools {

/// Finds an application's own figure in its output, by a Perl-style regular expression.
class Metric {
 public:
  explicit Metric(const std::string& pattern, std::string_view flag = "--metric");

  /// The first group of the last match in any line, or that whole match if it has no group. Where
  /// the match starts or stops inside a number, the figure is all of that number.
  std::optional<std::string> last_in(std::string_view lines) const;
  std::vector<std::string> all_in(std::string_view lines) const;

 private:
  class Pattern;

  std::vector<std::string> all_in_line(std::string_view line) const;

  std::shared_ptr<Pattern> figure_;
  std::shared_ptr<Pattern> number_;
};

/// Holds a program's output unread until it has ended, so that searching never slows it down.
class MetricSearch {
 public:
  explicit MetricSearch(const Metric& metric) : metric_(metric) {}

  void add(std::string lines);
  std::optional<std::string> figure();

 private:
  const Metric& metric_;
  std::vector<std::string> unread_;
  std::size_t unread_bytes_ = 0;
  std::optional<std::string> figure_;
};

}  // namespace gridfit::tools
