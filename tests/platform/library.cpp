// A shared library with a copy of gridfit, and more __shared__ memory than static TLS could hold.

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

static __global__ void reverse_in_lds(int* out) {
  __shared__ int values[8192];
  values[threadIdx.x] = static_cast<int>(threadIdx.x + gridDim.x);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(out, values[blockDim.x - 1]);
}

extern "C" bool ENTRY() {
  const gridfit::DeviceArray<int> sum{std::vector{0}};
  const gridfit::Launch launch = gridfit::launch(reverse_in_lds, 512, nullptr, sum.data());
  return sum.read()[0] == 2 * (255 + 2) && launch.kernel == "_ZL14reverse_in_ldsPi";
}
