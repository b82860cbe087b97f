// The shipped kernels, with a count that stays on the device.

#include <gridfit/kernels.hpp>

#include <iostream>

int main() try {
  const gridfit::DeviceArray<float> x(std::vector<float>{1, 2, 3, 4});
  const gridfit::DeviceArray<float> y(std::vector<float>{1, 1, 1, 1});
  const gridfit::DeviceArray<float> result(1);
  const gridfit::DeviceArray<int> count(std::vector<int>{3});
  const gridfit::Count n = gridfit::on_device(count.data(), 4);
  const gridfit::Stream stream;

  const gridfit::kernels::Workspace workspace;  // Allocates, once.
  gridfit::kernels::saxpy(n, stream, 2, x.data(), y.data());
  gridfit::kernels::dot(n, stream, workspace, result.data(), x.data(), y.data());

  std::cout << result.read()[0] << '\n';
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
