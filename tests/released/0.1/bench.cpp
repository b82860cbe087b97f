#include <gridfit/bench.hpp>

__global__ void scale(float* x, int steps, gridfit::Count n) {
  for (auto i : gridfit::grid_stride(n))
    for (int step = 0; step < steps; ++step) x[i] *= 0.5F;
}

void bench_scale(gridfit::bench::Case& c) {
  auto* x = c.array<float>(c.capacity());
  const auto steps = static_cast<int>(c.axis("steps"));
  c.measure([=](const gridfit::bench::Trial& t) {
    return gridfit::launch(scale, t.count, t.policy, t.stream, x, steps, t.count);
  });
}
GRIDFIT_BENCHMARK("scale", bench_scale).axis("steps", {1, 8});
