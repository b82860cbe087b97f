#pragma once

#include "tools/runner/metric.hpp"

namespace gridfit::tools {

/// What one run of an application gave.
struct Answer {
  std::vector<std::string> printed;  ///< Each match of --verify.
  std::vector<std::string> files;    ///< The content of each --verify-file.
};

/// Holds every run's answer to the first's.
class AnswerCheck {
 public:
  struct Options {
    std::string pattern;
    std::vector<std::string> files;
    std::optional<double> tolerance;  ///< How far numbers may differ, as a share of the larger.

    bool checks_anything() const { return !pattern.empty() || !files.empty(); }
  };

  explicit AnswerCheck(Options options);

  /// Before each run, so that a file which it fails to write is not taken for its answer.
  void start_run();
  void read_output(std::string_view lines);

  /// Why the run's answer will not do, or nothing. `run` names it: "cap 2", say.
  std::optional<std::string> finish_run(const std::string& run);

  bool found_a_difference() const { return found_a_difference_; }

 private:
  std::optional<std::string> difference_from_first(const std::string& run) const;

  Options options_;
  std::optional<Metric> pattern_;
  Answer answer_;
  std::size_t printed_bytes_ = 0;
  std::optional<Answer> first_;
  std::string first_run_;
  bool found_a_difference_ = false;
};

/// "1e-6" or "0.1%"
double parse_tolerance(std::string_view text, std::string_view flag);

}  // namespace gridfit::tools
