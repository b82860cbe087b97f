#include "tools/cli/idle_sweep_flag.hpp"

#include "tools/cli/output.hpp"
#include "tools/results/read.hpp"

namespace gridfit::tools::cli {

void IdleSweepFlag::declare(const Flags& flags) {
  flags.add({"--idle-sweep", "FILE", "Price idle blocks by your own sweep of idle-blocks.json"},
            costs, [this](const std::string& file, std::string_view flag) {
              path = file;
              return located(flag, [&] { return IdleCosts(read_results({file}), file); });
            });
}

const IdleCosts& IdleSweepFlag::costs_on(const RunDevice& device) const {
  if (const std::string objection = costs.objection_to(device); !objection.empty()) warn(objection);
  return costs;
}

}  // namespace gridfit::tools::cli
