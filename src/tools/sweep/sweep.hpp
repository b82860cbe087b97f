#pragma once

#include "tools/runner/target.hpp"

namespace gridfit::tools {

/// Measures the shard's experiments. If the user interrupts, what has finished is returned, as a
/// partial run.
Run sweep(Target& target, const std::vector<protocol::Experiment>& experiments,
          const protocol::Spec& spec, Shard shard, const Progress& progress, const KeepRow& keep);

}  // namespace gridfit::tools
