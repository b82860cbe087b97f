// Each stride range beside the loop that one would write by hand, with the same body.

#include <gridfit/hip/for_each.hpp>

#include "grid_barrier.hpp"

using gridfit::Count;
using gridfit::wave_size;
using std::uint64_t;

__global__ void grid_ours(float* x, float a, Count n) {
  for (auto i : gridfit::grid_stride(n)) x[i] *= a;
}

__global__ void grid_by_hand(float* x, float a, const uint64_t* count) {
  const uint64_t n = *count;
  const uint64_t step = uint64_t{gridDim.x} * blockDim.x;
  for (uint64_t i = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; i < n; i += step) x[i] *= a;
}

struct Scale {
  __device__ void operator()(uint64_t i) const { x[i] *= a; }
  float* x;
  float a;
};
template __global__ void gridfit::detail::for_each_kernel(Count, Scale);

__global__ void wave_ours(float* x, float a, Count rows) {
  for (auto row : gridfit::wave_stride(rows)) x[row * wave_size() + threadIdx.x % wave_size()] *= a;
}

__global__ void wave_by_hand(float* x, float a, const uint64_t* count) {
  const uint64_t rows = *count;
  const unsigned waves = blockDim.x / wave_size();
  const uint64_t step = uint64_t{gridDim.x} * waves;
  for (uint64_t row = uint64_t{blockIdx.x} * waves + threadIdx.x / wave_size(); row < rows;
       row += step)
    x[row * wave_size() + threadIdx.x % wave_size()] *= a;
}

__global__ void block_ours(float* x, float a, Count rows) {
  for (auto row : gridfit::block_stride(rows)) x[row * 256 + threadIdx.x] *= a;
}

__global__ void block_by_hand(float* x, float a, const uint64_t* count) {
  const uint64_t rows = *count;
  for (uint64_t row = blockIdx.x; row < rows; row += gridDim.x) x[row * 256 + threadIdx.x] *= a;
}

/// Another block may change the count before the barrier.
__global__ void strides_twice(float* x, Count n) {
  for (auto i : gridfit::grid_stride(n)) x[i] = 1;
  grid_barrier();
  for (auto i : gridfit::grid_stride(n)) x[i] = 2;
}
