#pragma once

#include <hip/hip_runtime.h>

#ifdef __CUDACC__
#include <cooperative_groups.h>
#else
#include <hip/hip_cooperative_groups.h>
#endif

__device__ inline void grid_barrier() { cooperative_groups::this_grid().sync(); }
