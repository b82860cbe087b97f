#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace gridfit::tools {

/// What a launch log says of one kernel, summed over its shapes, devices and processes.
struct KernelCounts {
  void add(const KernelCounts& more);

  std::uint64_t watched() const { return launches - unwatched; }
  bool is_unnamed() const { return kernel.starts_with("unnamed kernel "); }
  std::string shown_name() const;

  std::string kernel;
  std::uint64_t order = 0;  ///< Of first use, from 1. Version 0.1 did not log it.
  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;
  std::uint64_t min_grid = 0;
  std::uint64_t max_grid = 0;
  std::uint64_t idle_blocks = 0;  ///< This and max_trips leave out the unwatched launches.
  std::optional<std::uint64_t> max_trips;
  std::uint64_t unwatched = 0;
  std::string unwatched_reason;
  std::uint64_t profile_misses = 0;
  std::optional<bool> drops_work;
  bool capped_by_environment = false;
  bool capped_by_profile = false;
};

}  // namespace gridfit::tools
