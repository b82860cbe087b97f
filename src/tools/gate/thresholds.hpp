#pragma once

#include <string>
#include <unordered_map>
#include <vector>

namespace gridfit::tools {

/// "3%" or "3" is 0.03. A bare number below 1 could be meant either way, and is an Error.
double parse_threshold(std::string_view text, std::string_view origin);

/// How much worse each benchmark may get.
class Thresholds {
 public:
  Thresholds() = default;
  explicit Thresholds(double usual) : usual_(usual) {}

  double usual() const { return usual_; }

  /// A JSON object of names or regular expressions: {"^saxpy/": "5%"}.
  void read_file(const std::string& path);

  struct Assignment {
    std::unordered_map<std::string_view, double> by_row;
    std::vector<std::string> unused_keys;
  };

  /// A key that is a row's name holds for that row alone. The others are patterns, tried in order.
  Assignment assign(const std::vector<std::string_view>& rows) const;

 private:
  double usual_ = 0.03;
  std::string path_;
  std::vector<std::pair<std::string, double>> by_key_;
};

}  // namespace gridfit::tools
