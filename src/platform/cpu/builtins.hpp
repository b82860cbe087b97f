#pragma once

#include <hip/cpu/builtins.h>

namespace gridfit::cpu {

/// Whether code on this thread has read gridDim.x since the last call.
bool take_grid_width_read();

}  // namespace gridfit::cpu
