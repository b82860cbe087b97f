#pragma once

#include "tools/results/results.hpp"

namespace gridfit::tools {

/// Takes NVBench's records as they end: summaries before their state, and states before their
/// benchmark.
class NvbenchReader {
 public:
  /// A version that is not known is an Error.
  static void check_version(const Record& root);

  void read_device(const Record& record, RunDevice& device);
  void read_summary(const Record& record);
  void read_state(const Record& record);

  /// False if the file is not NVBench's.
  bool read_benchmark(const Record& record, RowIndex& rows);

 private:
  void read_states_of_2021(const Record& benchmark);
  void end_state(std::string_view name, bool is_skipped, std::string_view skip_reason);
  void set_times(Row& row) const;
  double summary(const std::string& tag) const;

  std::string devices_;
  std::unordered_map<std::string, double> summaries_;
  std::vector<Row> states_;
};

}  // namespace gridfit::tools
