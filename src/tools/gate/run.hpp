#pragma once

#include "tools/gate/gate.hpp"
#include "tools/runner/bench_program.hpp"

namespace gridfit::tools {

struct Sides {
  Results base;
  Results head;
};

/// Samples two programs in turn on one device. Undecided rows get twice, then four times, the
/// spec's repetitions.
Sides run_both(BenchProgram& base, BenchProgram& head, const protocol::Spec& spec,
               const GateOptions& options, const Progress& progress);

}  // namespace gridfit::tools
