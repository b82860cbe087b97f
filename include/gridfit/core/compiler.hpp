#pragma once

/// What a shared build exports. All else is hidden.
#define GRIDFIT_API __attribute__((visibility("default")))

#if defined(__HIP__) || defined(__CUDACC__)
#define GRIDFIT_HOST_DEVICE __attribute__((host)) __attribute__((device))
#else
#define GRIDFIT_HOST_DEVICE
#endif

#if defined(__HIP__) || defined(__CUDACC__) || defined(GRIDFIT_PLATFORM_CPU)
#define GRIDFIT_COMPILES_KERNELS 1
#else
#define GRIDFIT_COMPILES_KERNELS 0
#endif

#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define GRIDFIT_GPU_PASS 1
#else
#define GRIDFIT_GPU_PASS 0
#endif
