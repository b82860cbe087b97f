// Host costs, each beside its baseline so that one run gives the difference or the ratio.

#include <gridfit/core/profile.hpp>
#include <gridfit/kernels.hpp>

#include <benchmark/benchmark.h>

#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <thread>

namespace gridfit {
namespace {

__global__ void nothing(Count) {}

void get_device(benchmark::State& state) {
  int device = 0;
  while (state.KeepRunning()) benchmark::DoNotOptimize(hipGetDevice(&device));
}
BENCHMARK(get_device);

void time_plan(benchmark::State& state, const Policy& policy) {
  std::uint64_t n = 1;
  while (state.KeepRunning()) benchmark::DoNotOptimize(plan(nothing, n += 4099, policy));
}

void repeated_plan(benchmark::State& state) { time_plan(state, {}); }
BENCHMARK(repeated_plan);

void repeated_plan_with_resident_cap(benchmark::State& state) {
  Policy policy;
  policy.cap = Cap::resident();
  policy.name = "resident kernel";
  time_plan(state, policy);
}
BENCHMARK(repeated_plan_with_resident_cap);

void repeated_plan_with_profile(benchmark::State& state) {
  const Device device = current_device();
  Profile profile;
  for (std::uint64_t size = 0; size < 8; ++size) {
    profile.merge({device_key(platform(), device.arch, device.cus), "tuned kernel",
                   ProfileEntry::Counted::host, size << 10, ProfileEntry::unbounded,
                   static_cast<std::int64_t>(size + 1)});
  }
  const std::string path = std::filesystem::temp_directory_path() /
                           ("gridfit-overheads-" + std::to_string(getpid()) + ".json");
  std::ofstream(path) << to_json(profile);
  use_profile(path);
  std::filesystem::remove(path);
  Policy policy;
  policy.name = "tuned kernel";
  time_plan(state, policy);
  use_profile("");
}
BENCHMARK(repeated_plan_with_profile);

void capture_query(benchmark::State& state) {
  const Stream stream;
  hipStreamCaptureStatus status{};
  while (state.KeepRunning()) benchmark::DoNotOptimize(hipStreamIsCapturing(stream, &status));
}
BENCHMARK(capture_query);

/// All that a learned launch adds to a plain one. The host answers in the kernel's place.
void learned_count_next(benchmark::State& state) {
  const Stream stream;
  const DeviceArray<int> count(1);
  LearnedCount learned(on_device(count.data(), 1 << 28));
  while (state.KeepRunning()) {
    const Count next = learned.next(stream);
    *next.report_slot = detail::encode_report(next.report_ticket, 1000);
  }
}
BENCHMARK(learned_count_next);

#ifdef GRIDFIT_PLATFORM_CPU

constexpr std::size_t saxpy_items = 1 << 24;

void saxpy_as_a_plain_loop(benchmark::State& state) {
  const DeviceArray<float> x{std::vector<float>(saxpy_items, 1)};
  const DeviceArray<float> y{std::vector<float>(saxpy_items, 1)};
  const std::size_t cores = std::thread::hardware_concurrency();
  while (state.KeepRunning()) {
    std::vector<std::thread> threads;
    threads.reserve(cores);
    for (std::size_t core = 0; core < cores; ++core) {
      threads.emplace_back([in = x.data(), out = y.data(), core, cores] {
        const std::size_t end = saxpy_items * (core + 1) / cores;
        for (std::size_t i = saxpy_items * core / cores; i < end; ++i) out[i] += 2 * in[i];
      });
    }
    for (std::thread& thread : threads) thread.join();
  }
}
BENCHMARK(saxpy_as_a_plain_loop)->UseRealTime()->Unit(benchmark::kMillisecond);

void saxpy_as_a_kernel(benchmark::State& state) {
  const DeviceArray<float> x{std::vector<float>(saxpy_items, 1)};
  const DeviceArray<float> y{std::vector<float>(saxpy_items, 1)};
  while (state.KeepRunning()) {
    kernels::saxpy(saxpy_items, nullptr, 2, x.data(), y.data());
    check(hipDeviceSynchronize());
  }
}
BENCHMARK(saxpy_as_a_kernel)->UseRealTime()->Unit(benchmark::kMillisecond);

__global__ void naive_saxpy(const float* x, float* y, Count n) {
  for (auto i : grid_stride(n)) y[i] += 2 * x[i];
}

void saxpy_as_a_naive_kernel(benchmark::State& state) {
  const DeviceArray<float> x{std::vector<float>(saxpy_items, 1)};
  const DeviceArray<float> y{std::vector<float>(saxpy_items, 1)};
  while (state.KeepRunning()) {
    launch(naive_saxpy, saxpy_items, nullptr, x.data(), y.data(), saxpy_items);
    check(hipDeviceSynchronize());
  }
}
BENCHMARK(saxpy_as_a_naive_kernel)->UseRealTime()->Unit(benchmark::kMillisecond);

constexpr int barriers = 16;

__global__ void only_barriers() {
  for (int i = 0; i < barriers; ++i) __syncthreads();
}

/// In CPU time summed over all cores, so that more cores do not flatter it.
void barrier_per_thread(benchmark::State& state) {
  constexpr int threads = 1 << 18;
  while (state.KeepRunningBatch(std::int64_t{threads} * barriers)) {
    launch(only_barriers, threads, nullptr);
    check(hipDeviceSynchronize());
  }
}
BENCHMARK(barrier_per_thread)->MeasureProcessCPUTime();

#endif

}  // namespace
}  // namespace gridfit
