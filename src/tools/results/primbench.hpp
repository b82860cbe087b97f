#pragma once

// The JSON of primbench, which rocPRIM and rocRAND write.

#include "tools/results/results.hpp"

namespace gridfit::tools {

/// Takes its records as they end: the context first, and batches before their specialization.
class PrimbenchReader {
 public:
  /// Passes over another producer's context. A version that is not known is an Error.
  void read_context(const Record& record, RunContext& context);
  void read_batch(const Record& record);
  void read_specialization(const Record& record, RowIndex& rows);

 private:
  bool has_context_ = false;
  bool is_hot_ = false;
  std::string algorithm_;
  double noise_window_ = 10;  ///< How many of the last batches "noise_percent" is about.
  std::vector<double> batch_ns_;
};

}  // namespace gridfit::tools
