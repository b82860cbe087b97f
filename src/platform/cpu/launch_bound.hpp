#pragma once

namespace gridfit::cpu {

inline constexpr int largest_block = 1024;

/// The most threads that a block of `kernel` may have. A null kernel has no bound of its own.
int launch_bound(const void* kernel);

}  // namespace gridfit::cpu
