// Kernels with known resources, for `gridfit inspect`. They need no ROCm to compile.
#define KERNEL __attribute__((global))

struct dim3 {
  unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, unsigned long,
                               struct ihipStream_t*);

namespace sample {

#ifdef INDIRECT
// The compiler cannot know how much stack this call takes.
KERNEL void plain(float* x) { (*reinterpret_cast<void (**)()>(x))(); }
#else
KERNEL void plain(float* x) { x[0] = 1; }
#endif

// With WORSE defined, this needs twice the LDS and an array in scratch.
KERNEL void tiled(float* x, int i) {
#ifdef WORSE
  __attribute__((shared)) volatile float tile[8192];
  volatile float local[64];
  local[i] = x[1];
  x[2] = local[i + 1];
#else
  __attribute__((shared)) volatile float tile[4096];
#endif
  tile[i] = x[0];
}

// Only its descriptor shows that it is held to two waves per SIMD.
__attribute__((amdgpu_flat_work_group_size(1, 128), amdgpu_waves_per_eu(1, 2))) KERNEL void padded(
    float* x) {
  x[0] = 2;
}

}  // namespace sample
