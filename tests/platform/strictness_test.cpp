// Each test plants a mistake that the cpu platform exists to catch. Device 0 has wave64 and device
// 1 wave32.

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include "support/errors.hpp"
#include "support/launch_bounds.hpp"

#include <algorithm>
#include <numeric>

namespace gridfit {
namespace {

__global__ void store(int* out, int value) { *out = value; }
__global__ void copy(int* out, const int* in) { *out = *in; }

TEST(Strictness, HostThatDoesNotSynchroniseSeesStaleData) {
  const DeviceArray<int> value{std::vector{0}};
  hipLaunchKernelGGL(store, 1, 1, 0, nullptr, value.data(), 1);
  EXPECT_EQ(*value.data(), 0);
  check(hipStreamSynchronize(nullptr));
  EXPECT_EQ(*value.data(), 1);
}

int copy_across_streams(bool with_event) {
  const Stream producer;
  const Stream consumer;
  const Event produced;
  const DeviceArray<int> values{std::vector{0, -1}};
  hipLaunchKernelGGL(store, 1, 1, 0, producer, values.data(), 1);
  produced.record(producer);
  if (with_event) check(hipStreamWaitEvent(consumer, produced));
  hipLaunchKernelGGL(copy, 1, 1, 0, consumer, values.data() + 1, values.data());
  consumer.synchronize();
  return values.data()[1];
}

TEST(Strictness, StreamsAreOrderedOnlyByEvents) {
  EXPECT_EQ(copy_across_streams(false), 0);
  EXPECT_EQ(copy_across_streams(true), 1);
}

TEST(Strictness, NullStreamWaitsForBlockingStreamsOnly) {
  for (const unsigned flags : {hipStreamDefault, hipStreamNonBlocking}) {
    const Stream stream(flags);
    const DeviceArray<int> value{std::vector{0}};
    hipLaunchKernelGGL(store, 1, 1, 0, stream, value.data(), 1);
    int seen = -1;
    check(hipMemcpy(&seen, value.data(), sizeof seen, hipMemcpyDeviceToHost));
    EXPECT_EQ(seen, flags == hipStreamDefault ? 1 : 0);
  }
}

__global__ void barrier_for_some() {
  if (threadIdx.x < 100) __syncthreads();
}

__global__ void two_barriers(int* out) {
  if (threadIdx.x % 2 == 0) {
    __syncthreads();
    *out = 1;
  } else {
    __syncthreads();
  }
}

TEST(Strictness, DivergentBarrierIsAnErrorNotAHang) {
  hipLaunchKernelGGL(barrier_for_some, 50, 256, 0, nullptr);
  EXPECT_ERROR(check(hipDeviceSynchronize()), "can never be released: 100 of 256 threads reach it");
  const DeviceArray<int> out(1);
  hipLaunchKernelGGL(two_barriers, 1, 64, 0, nullptr, out.data());
  EXPECT_ERROR(check(hipDeviceSynchronize()), "strictness_test.cpp");
  EXPECT_EQ(copy_across_streams(true), 1) << "the runtime must stay usable";
}

/// The usual block sum, in which only wave 0 finishes, written for a wave of `wave` lanes.
__global__ void block_sum(int* out, int wave, bool synchronises) {
  __shared__ int partials[32];
  const auto thread = static_cast<int>(threadIdx.x);
  if (thread < 32) partials[thread] = 0;
  __syncthreads();
  int value = thread;
  for (int step = wave / 2; step > 0; step /= 2) value += __shfl_down(value, step);
  if (thread % wave == 0) partials[thread / wave] = value;
  if (synchronises) __syncthreads();
  if (thread >= wave) return;
  value = thread < 256 / wave ? partials[thread] : 0;
  for (int step = wave / 2; step > 0; step /= 2) value += __shfl_down(value, step);
  if (thread == 0) *out = value;
}

int block_sum_on(int device, int wave, bool synchronises = true) {
  const DeviceScope scope(device);
  const DeviceArray<int> out(1);
  hipLaunchKernelGGL(block_sum, 1, 256, 0, nullptr, out.data(), wave, synchronises);
  return out.read()[0];
}

TEST(Strictness, AssumedWaveSizeGivesAWrongSum) {
  EXPECT_EQ(block_sum_on(0, 64), 255 * 128);
  EXPECT_EQ(block_sum_on(1, 32), 255 * 128);
  EXPECT_NE(block_sum_on(1, 64), 255 * 128);
}

TEST(Strictness, MissingBarrierGivesAWrongSum) { EXPECT_NE(block_sum_on(0, 64, false), 255 * 128); }

__global__ void __launch_bounds__(64) bounded_to_64() {}

TEST(Strictness, IllegalLaunchesFailAsOnRocm) {
  const auto status = [](auto kernel, dim3 grid, dim3 block, std::size_t lds = 0) {
    hipLaunchKernelGGL(kernel, grid, block, lds, nullptr);
    return hipGetLastError();
  };
  EXPECT_EQ(status(barrier_for_some, 0, 64), hipErrorInvalidConfiguration);
  EXPECT_EQ(status(barrier_for_some, 1 << 24, 256), hipErrorInvalidConfiguration);
  EXPECT_EQ(status(barrier_for_some, 1, 1025), hipErrorInvalidConfiguration);
  EXPECT_EQ(status(barrier_for_some, 1, 64, 65537), hipErrorInvalidValue);
  EXPECT_EQ(status(bounded_to_64, 1, 64), hipSuccess);
  SKIP_WITHOUT_LAUNCH_BOUNDS();
  EXPECT_EQ(status(bounded_to_64, 1, 65), hipErrorLaunchFailure);
}

TEST(Strictness, CaptureForbidsAllocatingAndSynchronising) {
  const Stream stream;
  void* memory = nullptr;
  for (const bool allocates : {true, false}) {
    check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    EXPECT_EQ(allocates ? hipMalloc(&memory, 4) : hipStreamSynchronize(stream),
              hipErrorStreamCaptureUnsupported);
    hipGraph_t graph = nullptr;
    EXPECT_EQ(hipStreamEndCapture(stream, &graph), hipErrorStreamCaptureInvalidated);
  }
}

TEST(Strictness, CopiesStayInsideTheirAllocations) {
  const DeviceArray<int> array(4);
  EXPECT_EQ(hipMemset(array.data() + 1, 0, 16), hipErrorInvalidValue);
  EXPECT_NE(array.read()[0], 0) << "new memory must not look initialised";
}

__global__ void record_order(int* order, int* next) {
  order[atomicAdd(next, 1)] = static_cast<int>(blockIdx.x);
}

TEST(Strictness, ASeedShufflesTheOrderOfBlocks) {
  const auto shuffled = [] {
    setenv("GRIDFIT_CPU_SEED", "7", 1);
    const DeviceArray<int> order(1000);
    const DeviceArray<int> next{std::vector{0}};
    hipLaunchKernelGGL(record_order, 1000, 1, 0, nullptr, order.data(), next.data());
    const std::vector<int> seen = order.read();
    std::vector<int> all(1000);
    std::iota(all.begin(), all.end(), 0);
    const int in_order =
        std::inner_product(seen.begin() + 1, seen.end(), seen.begin(), 0, std::plus<>(),
                           [](int after, int before) { return after == before + 1; });
    return in_order < 100 && std::is_permutation(all.begin(), all.end(), seen.begin());
  };
  EXPECT_EXIT(std::exit(shuffled() ? 0 : 1), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace gridfit
