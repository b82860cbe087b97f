// Scales an array to a sum of 1 in one launch, with a barrier across the whole grid.

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

// In ROCm 5 this must follow the runtime's header.
#include <hip/hip_cooperative_groups.h>

#include <iostream>

__global__ void normalise(float* x, float* sum, gridfit::Count n) {
  float share = 0;
  for (auto i : gridfit::grid_stride(n)) share += x[i];
  atomicAdd(sum, share);
  cooperative_groups::this_grid().sync();
  for (auto i : gridfit::grid_stride(n)) x[i] /= *sum;
}

int main() try {
  constexpr int n = 1 << 16;
  const gridfit::DeviceArray<float> x(std::vector<float>(n, 3));
  const gridfit::DeviceArray<float> sum(std::vector<float>{0});
  const gridfit::Stream stream;

  const auto policy = gridfit::Policy{}.with_cap(gridfit::Cap::cooperative());
  std::cout << gridfit::launch(normalise, n, policy, stream, x.data(), sum.data(), n) << '\n';

  const bool right = x.read() == std::vector<float>(n, 1.0F / n);
  std::cout << (right ? "right" : "WRONG") << '\n';
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
