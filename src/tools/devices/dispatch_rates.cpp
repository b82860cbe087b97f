#include "tools/devices/dispatch_rates.hpp"

#include <algorithm>
#include <array>

namespace gridfit::tools {
namespace {

// Its `init` kernel stores 8 bytes a thread, so a block takes 8 * block / bandwidth.
constexpr std::string_view gpu_stream = "RRZE-HPC/gpu-benches at 1038c5d, gpu-stream";

// A kernel's mean time over its grid. Each device's blocks are in rising order.
// clang-format off
constexpr auto rates = std::to_array<DispatchRate>({
    //          CUs  block  ns    limit
    {"gfx950",  256,  256,  0.54, true,  "public MI350X traces",
     "AMD-AGI/TraceLens at 171dd74, tests/rocprof"},
    {"gfx942",  304,  256,  0.50, true,  "public MI300X traces",
     "gunrock/gunrock at b6d7743, results.csv"},
    {"gfx942",  304,  512,  1.20, false, "public MI300X traces",
     "AMD-AGI/TraceLens at 171dd74, tests/traces/mi300"},
    {"gfx942",  304, 1024,  1.71, false, "public MI300X benchmarks", gpu_stream},
    {"gfx942",  228,  256,  0.79, false, "public MI300A benchmarks",
     "sarchlab/mgpusim at d01e70d, gpu_perf_scripts/mi300a.csv"},
    {"gfx942",  228,  512,  1.47, false, "public MI300A benchmarks", gpu_stream},
    {"gfx942",  228, 1024,  2.67, false, "public MI300A benchmarks", gpu_stream},
    {"gfx90a",  104,  256,  2.9,  false, "public MI210 traces",
     "AMD-AGI/TraceLens at 171dd74, tests/traces/mi210"},
    {"gfx90a",  104, 1024,  5.4,  false, "public MI210 benchmarks", gpu_stream},
    {"gfx908",  120,  256,  2.5,  false, "public MI100 traces",
     "ROCm/rocprofiler-compute at 62d130b, tests/workloads/mixbench/mi100"},
    {"gfx908",  120,  512,  3.7,  false, "public MI100 benchmarks", gpu_stream},
    {"gfx908",  120, 1024, 10.3,  false, "public MI100 benchmarks", gpu_stream},
    {"gfx1201",  64,  256,  1.9,  false, "public R9700 traces",
     "JoursBleu/llama.cpp at cc6b852, results.csv"},
    {"gfx1030",  80,   64,  1.12, false, "public RX 6900 XT benchmarks", gpu_stream},
    {"gfx1030",  80,  256,  4.1,  false, "public RX 6900 XT benchmarks", gpu_stream},
    {"gfx1030",  80,  512,  8.2,  false, "public RX 6900 XT benchmarks", gpu_stream},
});
// clang-format on

}  // namespace

const DispatchRate* find_dispatch_rate(std::string_view arch, std::uint64_t cus,
                                       std::uint64_t block) {
  const auto* const found = std::ranges::find_if(rates, [&](const DispatchRate& rate) {
    return rate.arch == arch && rate.cus == cus && block > 0 && block <= rate.largest_block;
  });
  return found == rates.end() ? nullptr : found;
}

}  // namespace gridfit::tools
