#pragma once

// The only lines of the kernels that depend on the target.

#include <hip/hip_runtime.h>
#include <gridfit/core/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#if GRIDFIT_GPU_PASS
#define GRIDFIT_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define GRIDFIT_UNROLL
#else
#define GRIDFIT_UNROLL _Pragma("GCC unroll 16")
#endif

namespace gridfit::kernels::detail {

/// The value held by a lane of the neighbouring group of `distance` lanes. The lanes of each group
/// must agree, as they do in a butterfly reduction.
template <int distance, class T>
__device__ T from_neighbours(T value) {
#ifdef __HIP_DEVICE_COMPILE__
  // DPP reads within a row of 16 lanes with no trip through LDS.
  if constexpr (distance < 16 && sizeof(T) % 4 == 0) {
    constexpr int swap_lanes = 0xb1, swap_pairs = 0x4e, mirror_8 = 0x141, mirror_16 = 0x140;
    constexpr int controls[] = {0, swap_lanes, swap_pairs, 0, mirror_8, 0, 0, 0, mirror_16};
    constexpr int control = controls[distance];  // It must be an immediate at -O0 too.
    int words[sizeof(T) / 4];
    __builtin_memcpy(words, &value, sizeof(T));
    for (int& word : words) word = __builtin_amdgcn_update_dpp(0, word, control, 0xf, 0xf, true);
    __builtin_memcpy(&value, words, sizeof(T));
    return value;
  }
#endif
  return __shfl_xor(value, distance);
}

/// `value`, hidden from the optimiser. Seeing through it, LLVM keeps a 64-bit address per load in
/// vector registers for the whole loop, which takes dot from 8 waves per SIMD to 4.
__device__ inline std::uint32_t recomputed(std::uint32_t value) {
#ifdef __HIP_DEVICE_COMPILE__
  asm volatile("" : "+v"(value));
#endif
  return value;
}

/// Keeps the scheduler from saving registers by waiting for some loads before it issues the rest.
__device__ inline void issue_loads_first() {
#ifdef __HIP_DEVICE_COMPILE__
#if __has_builtin(__builtin_amdgcn_sched_barrier)
  __builtin_amdgcn_sched_barrier(0);
#endif
#endif
}

/// Adds 1 and returns the old value, once this thread's earlier writes are visible to the whole
/// device. On an MI300X that writes its XCD's L2 back.
__device__ inline std::uint32_t release_and_count(std::uint32_t* counter) {
#if defined(__HIP_DEVICE_COMPILE__)
  return __hip_atomic_fetch_add(counter, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
#else
  __threadfence();
  return atomicAdd(counter, 1U);
#endif
}

/// Pairs with release_and_count. On an MI300X it drops stale lines from this XCD's caches.
__device__ inline void acquire_from_device() {
#if defined(__HIP_DEVICE_COMPILE__)
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
#else
  __threadfence();
#endif
}

/// On the cpu platform threads run in turn, so each fetches what a later one will load.
__device__ inline void fetch_for_later_threads([[maybe_unused]] const void* address) {
#ifdef GRIDFIT_PLATFORM_CPU
  // An integer sum, since it may pass the end of the array.
  const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(address) + 256;
  __builtin_prefetch(reinterpret_cast<const void*>(ahead));  // NOLINT(performance-no-int-to-ptr)
#endif
}

/// Loads from an address that is a multiple of `alignment`. With `once`, the data need not stay in
/// the cache.
template <class Pack, std::size_t alignment, bool once>
__device__ Pack load(const void* address) {
  fetch_for_later_threads(address);
  Pack pack;
#if defined(__HIP_DEVICE_COMPILE__)
  if constexpr (once && sizeof(Pack) == 16 && alignment >= 4) {
    // AMD GPUs take 16 bytes from any multiple of 4.
    using Words = int __attribute__((ext_vector_type(4), aligned(4)));
    const Words words = __builtin_nontemporal_load(static_cast<const Words*>(address));
    __builtin_memcpy(&pack, &words, sizeof pack);
    return pack;
  }
#endif
  if constexpr (alignment >= sizeof(Pack) && GRIDFIT_GPU_PASS) {
    pack = *static_cast<const Pack*>(address);  // nvcc would split a memcpy into bytes.
  } else {
    using Item = std::remove_extent_t<decltype(Pack::items)>;
    GRIDFIT_UNROLL
    for (int i = 0; i < Pack::width; ++i) pack.items[i] = static_cast<const Item*>(address)[i];
  }
  return pack;
}

}  // namespace gridfit::kernels::detail
