#pragma once

#include "tools/gate/gate.hpp"
#include "tools/runner/bench_program.hpp"

namespace gridfit::tools {

/// One side of a paired sweep.
struct Contender {
  Target* target;
  std::vector<protocol::Experiment> experiments;
  std::string commit;
};
using Contenders = std::array<Contender, 2>;  ///< The base, and the head.

/// Each with the cases that it knows. A name that only one side has is new or removed. One that
/// neither has is misspelt, and an Error.
Contenders benchmark_contenders(BenchProgram& base, BenchProgram& head, const protocol::Spec& spec);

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
PairedSweep run_both(const Contenders& contenders, const PairedSweepOptions& options);

}  // namespace gridfit::tools
