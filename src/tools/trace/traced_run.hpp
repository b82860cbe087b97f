#pragma once

// All that a profiler wrote of one run: a trace, or a folder with a trace per rank.

#include "tools/trace/trace.hpp"

namespace gridfit::tools {

struct Rank {
  /// This rank's part of a shape in the whole trace.
  struct Share {
    const Trace::Shape* shape;
    std::uint64_t calls;
    double time_ns;
  };

  std::string file;         ///< Within the folder.
  std::vector<Agent> gpus;  ///< One of each kind that it may have run on.
  std::vector<Share> shares;
};

struct TracedRun {
  Trace trace;              ///< All ranks together.
  std::vector<Agent> gpus;  ///< One of each kind that it may have run on.
  std::vector<Rank> ranks;  ///< Empty for a single trace.
  std::vector<std::string> notes;
};

/// Memory grows with the kernels and launch shapes, not with the dispatches. Without `machine`, the
/// GPUs are looked for in each trace and then beside it. Finding no dispatch is an Error.
TracedRun read_traced_run(const std::string& path, const std::vector<Agent>& machine = {});

}  // namespace gridfit::tools
