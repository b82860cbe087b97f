#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace gridfit {

/// "3%" or "3" is 0.03. A bare number below 1 could be meant either way, and is an Error.
double parse_threshold(std::string_view text, std::string_view origin);

/// How much worse each benchmark may get.
class Thresholds {
 public:
  Thresholds() = default;
  explicit Thresholds(double usual) : usual_(usual) {}

  /// A JSON object of names or regular expressions: {"^saxpy/": "5%"}.
  void read_file(const std::string& path);

  /// By its exact name, else by the first pattern that matches.
  double of(const std::string& name) const;

 private:
  double usual_ = 0.03;
  std::map<std::string, double> by_name_;
  std::vector<std::pair<std::function<bool(const std::string&)>, double>> by_pattern_;
};

}  // namespace gridfit
