#pragma once

#include "tools/trace/traced_run.hpp"

namespace gridfit::tools {

struct AuditedRank {
  /// From the typical rank.
  struct Difference {
    std::string what;
    std::string kernel;  ///< Where it shows most. Empty if it is not about kernels.
  };

  std::string file;
  std::uint64_t dispatches = 0;
  double time_ns = 0;
  bool is_typical = false;
  std::vector<Difference> differences;
};

/// Compares each rank's GPU, launches and time with those of one typical rank.
std::vector<AuditedRank> compare_ranks(const TracedRun& run);

}  // namespace gridfit::tools
