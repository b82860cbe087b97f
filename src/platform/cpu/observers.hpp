#pragma once

#include <hip/cpu/launch.h>

namespace gridfit::cpu {

/// Tells those who observe `kernel` that it has run.
void notify_observers(const void* kernel, dim3 grid, bool read_grid_width);

}  // namespace gridfit::cpu
