#pragma once

#include <hip/hip_runtime.h>

namespace cooperative_groups {

class grid_group {
 public:
  unsigned size() const { return gridDim.x * gridDim.y * gridDim.z * block_size(); }
  unsigned thread_rank() const {
    const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    return block * block_size() + threadIdx.x +
           blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  void sync(GRIDFIT_CPU_CALLER) const { gridfit::cpu::grid_barrier(place); }

 private:
  static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
};

inline grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
