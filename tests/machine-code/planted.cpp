// Each of these has a fault that the machine-code check must find.

#include <gridfit/gridfit.hpp>

__global__ void scalar(float* out, const float* in, gridfit::Count n) {
  for (auto i : gridfit::grid_stride(n)) out[i] = in[i];
}

__global__ void one_load_at_a_time(float4* out, const float4* in, gridfit::Count n) {
  for (auto i : gridfit::grid_stride(n)) out[i] = in[i];
}

__global__ void divides(std::uint64_t* x) { x[threadIdx.x] /= x[1024]; }

__global__ void spills(float* x, int i) {
  volatile float local[64];
  local[i] = x[0];
  x[1] = local[i + 1];
}

__global__ void hoards_lds(float* x, int i) {
  volatile __shared__ float tile[16000];
  tile[i] = x[0];
}

__global__ void counts_without_fences(unsigned* finished, float* partials) {
  partials[blockIdx.x] = 1;
  if (atomicAdd(finished, 1U) == gridDim.x - 1) partials[0] += partials[1];
}
