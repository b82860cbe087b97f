#pragma once

#ifndef GRIDFIT_PLATFORM_CPU
#define GRIDFIT_PLATFORM_CPU 1
#endif
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

#define __device__
#define __host__
#define __constant__
#define __managed__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef GRIDFIT_CPU_REWRITING
// Left for the rewriter to find. A kernel that is inlined or cloned cannot tell its address.
#ifdef __clang__
#define __global__ __global__ __attribute__((noinline))
#else
#define __global__ __global__ __attribute__((noipa))
#endif
#else
#define __global__
// A host thread runs one block at a time.
#define __shared__ thread_local
#endif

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
