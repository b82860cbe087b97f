// Each of these has a fault that the machine-code checks must find.

#include <gridfit/hip/stride.hpp>

#include "grid_barrier.hpp"

__global__ void loads_before_its_loop(float* x, const volatile std::uint16_t* a, gridfit::Count n) {
  const float factor = a[threadIdx.x];
  for (auto i : gridfit::grid_stride(n)) x[i] *= factor;
}

__global__ void stores_after_its_loop(float* x, float a, gridfit::Count n) {
  for (auto i : gridfit::grid_stride(n)) x[i] *= a;
  x[threadIdx.x] = 0;
}

__global__ void clamps_before_leaving(float* x, float a, gridfit::Count count) {
  const std::uint64_t n = gridfit::value_of(count);
  const std::uint64_t block = gridfit::threads_per_block();
  for (auto i = blockIdx.x * block + gridfit::thread_in_block(); i < n; i += gridDim.x * block)
    x[i] *= a;
}

__global__ void saturates_every_trip(float* x, float a, std::uint64_t step, std::uint64_t n) {
  for (std::uint64_t i = threadIdx.x; i<n; i = n - i> step ? i + step : n) x[i] *= a;
}

__global__ void keeps_its_count(float* x, gridfit::Count n) {
  const auto range = gridfit::grid_stride(n);
  for (auto i : range) x[i] = 1;
  grid_barrier();
  for (auto i : range) x[i] = 2;
}

template <class T>
__device__ T as_constant(const T* address) {
#ifdef __CUDACC__
  return __ldg(address);
#else
  return *(const __attribute__((address_space(4))) T*)address;
#endif
}

__global__ void reads_count_as_constant(float* x, const unsigned* narrow,
                                        const std::uint64_t* wide) {
  grid_barrier();
  for (auto i : gridfit::grid_stride(as_constant(narrow) + as_constant(wide))) x[i] = 2;
}

// The remaining checks are of AMD's code alone.
#ifndef __CUDACC__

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

__global__ void hoards_registers() { asm volatile("" ::: "v15"); }

#endif
