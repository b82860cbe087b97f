#pragma once

#include "tools/gate/gate.hpp"
#include "tools/runner/bench_program.hpp"

namespace gridfit::tools {

struct PairedSweepOptions {
  protocol::Spec spec;
  GateOptions gate;
  bool counts_only = false;  ///< One sample of each row is then enough.
  Progress progress;
  std::array<KeepRow, 2> keep;  ///< The base's, and the head's.
};

struct PairedSweep {
  std::array<Results, 2> sides;  ///< The base, and the head.
  Verdict verdict;
};

/// Samples two programs in turn on one device. Undecided rows get twice, then four times, the
/// spec's repetitions.
PairedSweep run_both(BenchProgram& base, BenchProgram& head, const PairedSweepOptions& options);

}  // namespace gridfit::tools
