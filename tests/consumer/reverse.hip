// HIP that knows nothing of gridfit.

#include <hip/hip_runtime.h>

template <class T>
__global__ void reverse(T* items) {
  extern __shared__ T copy[];
  copy[threadIdx.x] = items[threadIdx.x];
  __syncthreads();
  items[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
}

int main() {
  constexpr int n = 100;
  int* items = nullptr;
  if (hipMallocManaged(&items, n * sizeof(int)) != hipSuccess) return 1;
  for (int i = 0; i < n; ++i) items[i] = i;
  reverse<<<1, n, n * sizeof(int)>>>(items);
  return hipDeviceSynchronize() == hipSuccess && items[0] == n - 1 ? 0 : 1;
}
