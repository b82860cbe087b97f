#include <gridfit/core/plan.hpp>

#include "core/planner.hpp"
#include "tools/cli/device_options.hpp"
#include "tools/cli/output.hpp"
#include "tools/support/json.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools::cli {
namespace {

Work work_of(const Arguments& arguments) {
  arguments.allow_one_of({"--n", "--at-most", "--unknown"});
  arguments.allow_one_of({"--n", "--actual"});
  arguments.allow_one_of({"--n", "--expect"});
  if (const auto n = arguments.whole("--n")) return *n;
  const std::optional<std::uint64_t> capacity = arguments.whole("--at-most");
  if (!capacity && !arguments.has("--unknown"))
    fail("give the work: --n N, --at-most N or --unknown");
  const Work work = capacity ? at_most(*capacity) : unknown;
  const std::optional<std::uint64_t> guess = arguments.whole("--expect");
  return guess ? work.expect(*guess) : work;
}

Policy policy_of(const Arguments& arguments) {
  Policy policy;
  if (arguments.has("--max-blocks-per-cu"))
    policy.cap = parse_cap(arguments.text("--max-blocks-per-cu"), "--max-blocks-per-cu");
  policy.pinned = arguments.has("--max-blocks-per-cu");
  if (const auto block = arguments.whole("--block", 1, largest_block))
    policy.block = static_cast<std::uint32_t>(*block);
  policy.max_blocks = arguments.whole("--max-blocks", 1, INT64_MAX);
  policy.items_per_block = arguments.whole("--items-per-block", 1, INT64_MAX);
  const auto whole_or = [&](const char* flag, std::uint64_t least) {
    return static_cast<std::int64_t>(arguments.whole(flag, least, INT64_MAX).value_or(least));
  };
  policy.items_per_thread = whole_or("--items-per-thread", 1);
  policy.min_blocks = whole_or("--min-blocks", 0);
  policy.grid_y = whole_or("--grid-y", 1);
  policy.grid_z = whole_or("--grid-z", 1);
  policy.cap_per_batch = arguments.has("--cap-per-batch");
  return policy;
}

Exit run_plan(const Arguments& arguments) {
  const Work work = work_of(arguments);
  const Policy policy = policy_of(arguments);
  const std::optional<std::uint64_t> n =
      work.kind == Work::Kind::exact ? work.items : arguments.whole("--actual");
  const auto [platform, device] = chosen_device(arguments);
  // With no Site, an application's log is left alone.
  const detail::KernelFacts kernel{platform, device};
  detail::Planner planner(
      kernel, detail::settings().directions_for(device_key(platform, device.arch, device.cus),
                                                arguments.text("--kernel")));
  const Launch launch = planner.plan(work, policy);

  Json json{{"device", device.name},
            {"arch", device.arch},
            {"cus", device.cus},
            {"grid", launch.grid.total()},
            {"block", launch.block.total()},
            {"limited_by", to_string(launch.limited_by)},
            {"max_blocks_per_cu", launch.max_blocks_per_cu},
            {"cap_source", to_string(launch.cap_source)},
            {"waves_per_cu", launch.waves_per_cu()}};
  std::string text = fmt::format("{} ({}): {}\n{:.4g} waves per CU", printable(device.name),
                                 device.arch, to_string(launch), launch.waves_per_cu());
  if (n) {
    json.update({{"working_blocks", launch.working_blocks(*n)},
                 {"idle_blocks", launch.idle_blocks(*n)},
                 {"trips", launch.trips(*n)}});
    text += fmt::format("; for {}: {} working and {} idle blocks, {} per thread",
                        counted(*n, "item"), launch.working_blocks(*n), launch.idle_blocks(*n),
                        counted(launch.trips(*n), "trip"));
  }
  print((arguments.has("--json") ? dump(json, 2) : text) + '\n');
  return Exit::success;
}

}  // namespace

Command plan_command() {
  return {
      "plan",
      "Show the grid that a launch would get, and why",
      {"gridfit plan --device mi300x --at-most 10000000 --actual 1000 --max-blocks-per-cu 32"},
      Options{{"--n", "N", "The host knows that there are N items"},
              {"--at-most", "N", "The count is on the device, and at most N"},
              {"--unknown", "", "The host knows nothing of the count"},
              {"--expect", "N", "Size the grid for this guess"},
              {"--actual", "N", "What the count turns out to be, to show idle blocks"},
              {"--block", "THREADS", "Threads per block (256)"},
              {"--items-per-thread", "N", "Items per thread in a tile (1)"},
              {"--items-per-block", "N", "Or items in a whole tile"},
              {"--max-blocks", "N", "A hard limit on the grid"},
              {"--min-blocks", "N", "The fewest blocks, even for no work (0)"},
              {"--grid-y", "N", "Batches along y, each with the whole work (1)"},
              {"--grid-z", "N", "The same along z (1)"},
              {"--cap-per-batch", "", "Each batch gets the whole cap"},
              {"--max-blocks-per-cu", "K|none", "The cap (the environment's, a profile's, or 8)"},
              {"--kernel", "NAME", "The kernel to look up in GRIDFIT_PROFILE (any)"}} +
          device_options(),
      run_plan};
}

}  // namespace gridfit::tools::cli
