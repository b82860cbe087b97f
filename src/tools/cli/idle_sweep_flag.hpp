#pragma once

#include "tools/cli/flags.hpp"
#include "tools/report/idle_cost.hpp"

namespace gridfit::tools::cli {

/// --idle-sweep: the user's own price of an idle block, in place of the public bound.
struct IdleSweepFlag {
  void declare(const Flags& flags);

  /// Warns if the sweep is from another kind of device.
  const IdleCosts& costs_on(const RunDevice& device) const;

  std::string path;
  IdleCosts costs;
};

}  // namespace gridfit::tools::cli
