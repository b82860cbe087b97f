#pragma once

#include <hip/cpu/builtins.h>

#include <math.h>

#include <cstring>
#include <type_traits>

#define __global__
#define __device__
#define __host__
#define __forceinline__ inline __attribute__((always_inline))

// A worker thread runs one block at a time.
#define __shared__ thread_local
#define HIP_DYNAMIC_SHARED(type, name) \
  auto* const name = static_cast<type*>(::gridfit::cpu::dynamic_lds());

// A bound is stored as a run of no-ops before the function, the one mark that templates keep.
#define GRIDFIT_CPU_NOPS_PER_THREAD 8
#define GRIDFIT_CPU_BOUND(threads, ...)                                            \
  __attribute__((patchable_function_entry(GRIDFIT_CPU_NOPS_PER_THREAD * (threads), \
                                          GRIDFIT_CPU_NOPS_PER_THREAD * (threads))))
// Clang refuses a template parameter in that attribute.
#if defined(__x86_64__) && !defined(__clang__)
#define __launch_bounds__(...) GRIDFIT_CPU_BOUND(__VA_ARGS__, 0)
#else
#define __launch_bounds__(...)
#define GRIDFIT_CPU_IGNORES_LAUNCH_BOUNDS
#endif

namespace gridfit::cpu {

/// Where in the source a thread waits. Threads meet only if they wait at the same place.
struct Place {
  const char* file;
  int line;

  static constexpr Place here(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

void* dynamic_lds();
void barrier(Place place);
void grid_barrier(Place place);

/// Offers `value` to the wave and returns that of lane `source`, or garbage if it took no part.
std::uint64_t exchange(std::uint64_t value, int source, Place place);

inline int lane() {
  const auto thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  return static_cast<int>(thread) & (warpSize - 1);
}

template <class T>
T shuffle(T value, int source, Place place) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) <= 8, "HIP shuffles only scalars");
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  bits = exchange(bits, source, place);
  std::memcpy(&value, &bits, sizeof(T));
  return value;
}

}  // namespace gridfit::cpu

#define GRIDFIT_CPU_CALLER ::gridfit::cpu::Place place = ::gridfit::cpu::Place::here()

inline void __syncthreads(GRIDFIT_CPU_CALLER) { gridfit::cpu::barrier(place); }
inline void __threadfence() { __sync_synchronize(); }
inline void __threadfence_system() { __sync_synchronize(); }

template <class T>
T __shfl(T value, int source, int width = warpSize, GRIDFIT_CPU_CALLER) {
  const int first = gridfit::cpu::lane() & ~(width - 1);
  return gridfit::cpu::shuffle(value, first + (source & (width - 1)), place);
}

template <class T>
T __shfl_down(T value, unsigned delta, int width = warpSize, GRIDFIT_CPU_CALLER) {
  const int self = gridfit::cpu::lane();
  const int step = static_cast<int>(delta);
  return gridfit::cpu::shuffle(value, (self & (width - 1)) + step < width ? self + step : self,
                               place);
}

template <class T>
T __shfl_xor(T value, int mask, int width = warpSize, GRIDFIT_CPU_CALLER) {
  const int self = gridfit::cpu::lane();
  const int source = self ^ mask;
  return gridfit::cpu::shuffle(value, source < ((self + width) & ~(width - 1)) ? source : self,
                               place);
}
