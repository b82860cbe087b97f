#include "stride_check.hpp"

#include <gridfit/detail/names.hpp>

#include "process.hpp"

#include <cstdio>
#include <utility>

namespace gridfit::detail {

void StrideCheck::expect_short(const Launch& launch, std::uint64_t n, LogEntry* entry) {
  const LockedProcess process;
  const std::uint32_t width = launch.grid.x;
  short_launches_[place_of(width)] = {launch.kernel, width, n, width * launch.items_per_block,
                                      entry};
}

void StrideCheck::ran(std::uint32_t grid_width, bool read_grid_width) {
  if (read_grid_width) read_the_grid_ = true;
  if (read_the_grid_) return;
  const LockedProcess process;
  const ShortLaunch& launch = short_launches_[place_of(grid_width)];
  if (launch.width != grid_width) return;
  ++process->launches_that_dropped_work;
  if (launch.entry != nullptr) launch.entry->ran_short[&read_the_grid_] = true;
  if (std::exchange(has_warned_, true)) return;

  const std::string name = launch.name.empty() ? symbol_ : std::string(launch.name);
  const std::string warning =
      "gridfit: warning: " + in_quotes(demangle(name)) + " drops work: its " +
      std::to_string(grid_width) + " blocks reach " + std::to_string(launch.reached) + " of " +
      std::to_string(launch.items) +
      " items in one trip, and it never reads gridDim.x. Loop over gridfit::grid_stride(n), or "
      "launch it with Cap::cover(). If it strides by an argument or a queue, set "
      "Policy::known_to_stride.\n";
  std::fputs(warning.c_str(), stderr);
}

}  // namespace gridfit::detail
