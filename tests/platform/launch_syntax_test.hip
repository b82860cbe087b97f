#include <hip/hip_runtime.h>

#include <gmock/gmock.h>

#include "support/launch_bounds.hpp"

#include <utility>

namespace launch_syntax {

__managed__ long result;

long take_result() {
  EXPECT_EQ(hipDeviceSynchronize(), hipSuccess);
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  return std::exchange(result, 0);
}

__global__ void add(long value) { atomicAdd(&result, value); }
__global__ void is_null(const int* pointer) { result = pointer == nullptr; }
__global__ void with_default(int a, int b = 20) { result = a + b; }
__global__ void overloaded(int) { result = 1; }
__global__ void overloaded(double) { result = 2; }

template <class T>
__global__ void __launch_bounds__(64) size_of_item(const T*, std::size_t factor) {
  result = sizeof(T) * factor + gridDim.x - 1;
}

template <int a, int b, class T = char>
__global__ void sum(T) {
  result = a + b + sizeof(T);
}

class LaunchSyntax : public testing::Test {
  void SetUp() override { static_cast<void>(hipGetLastError()); }
};

TEST_F(LaunchSyntax, TakesEveryPartOfAConfiguration) {
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking), hipSuccess);
  const dim3 gridDim(2, 3);
  const int blockDim = 40;
  add<<<gridDim, (blockDim >> 2), 0, stream>>>(1);
  add<<<1, std::max<int>(1, 7), 0, hipStreamDefault>>>(1000);
  EXPECT_EQ(hipStreamSynchronize(nullptr), hipSuccess);
  EXPECT_EQ(result, 7000);
  EXPECT_EQ(take_result(), 7060);
  EXPECT_EQ(hipStreamDestroy(stream), hipSuccess);

  add<<<1, 1, 1 << 20>>>(1);
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
}

TEST_F(LaunchSyntax, EvaluatesEachPartOnceAndAtOnce) {
  void (*const table[])(long) = {add, nullptr};
  int index = 0;
  int value = 5;
  table[index++]<<<1, 4>>>(value++);
  EXPECT_EQ(index + value, 7);
  value = 0;
  EXPECT_EQ(take_result(), 20);
}

TEST_F(LaunchSyntax, ChoosesTheKernelAsACallWould) {
  double* const doubles = nullptr;
  size_of_item<<<1, 1>>>(doubles, 3);
  EXPECT_EQ(take_result(), 24);
  hipLaunchKernelGGL(size_of_item, 1, 1, 0, 0, doubles, 4);
  EXPECT_EQ(take_result(), 32);
  sum<1 << 4, (3 > 2)><<<1, 1>>>(1.0);
  EXPECT_EQ(take_result(), 25);
  hipLaunchKernelGGL(HIP_KERNEL_NAME(sum<1, 2>), 1, 1, 0, 0, 'c');
  EXPECT_EQ(take_result(), 4);
  overloaded<<<1, 1>>>(1.0F);
  EXPECT_EQ(take_result(), 2);
  with_default<<<1, 1>>>(1);
  EXPECT_EQ(take_result(), 21);
  is_null<<<1, 1>>>(0);
  EXPECT_EQ(take_result(), 1);
}

#define ONE_THREAD <<<1, 1>>>
#define LAUNCH(prefix, ...) prefix##dd ONE_THREAD(__VA_ARGS__)

TEST_F(LaunchSyntax, FindsWhereTheKernelsNameStarts) {
  const struct {
    void (*kernel)(long);
  } holder{add};
  for (const bool indirect : {true, false}) {
    if (indirect)
      (*holder.kernel)<<<1, 1>>>(1);
    else
      ::launch_syntax::add<<<1, 1>>>(2);
  }
  (&holder)->kernel<<<1, 1>>>(4);
  LAUNCH(a, 8);
  EXPECT_EQ(take_result(), 15);
  launch_syntax::template size_of_item<std::pair<char, char>><<<1, 1>>>(nullptr, 1);
  EXPECT_EQ(take_result(), 2);
  for (int i = 0; i < 2; ++i) (add)<<<1'0 / 1'0, 1>>>(16);
  EXPECT_EQ(take_result(), 32);
}

struct Sink {};
template <class T>
int operator<<(Sink, T) {
  return 1;
}
// clang-format off
template int operator<<<int>(Sink, int);
// clang-format on

TEST_F(LaunchSyntax, LeavesWhatIsNoLaunch) {
  EXPECT_EQ(sizeof "\"add<<<1, 1>>>(1)", 18U);
  EXPECT_EQ(sizeof R"x(")"add<<<1, 1>>>(1))x", 20U);
}

TEST_F(LaunchSyntax, DeducedKernelsAreKnownByTheirAddress) {
  static int runs;
  runs = 0;
  gridfit::cpu::observe(reinterpret_cast<const void*>(size_of_item<short>),
                        [](dim3, bool read_grid_width) { runs += read_grid_width; });
  short* const shorts = nullptr;
  size_of_item<<<1, 1>>>(shorts, 1);
  size_of_item<<<1, 1>>>("another instance", 1);
  take_result();
  EXPECT_EQ(runs, 1);

  void (*const of_double)(double) = overloaded;
  gridfit::cpu::observe(reinterpret_cast<const void*>(of_double), [](dim3, bool) { runs += 10; });
  gridfit::cpu::observe(reinterpret_cast<const void*>(with_default),
                        [](dim3, bool) { runs += 100; });
  overloaded<<<1, 1>>>(1.0F);
  with_default<<<1, 1>>>(1);
  take_result();
  EXPECT_EQ(runs, 111);

  SKIP_WITHOUT_LAUNCH_BOUNDS();
  size_of_item<<<1, 65>>>(shorts, 1);
  EXPECT_THAT(hipGetErrorString(hipDeviceSynchronize()),
              testing::ContainsRegex("size_of_item<short>.*launch bound of 64"));
  EXPECT_EQ(hipGetLastError(), hipErrorLaunchFailure);
  take_result();
}

TEST_F(LaunchSyntax, KernelsMayBeCastToVoidPointers) {
  long value = 3;
  void* arguments[] = {&value};
  EXPECT_EQ(hipLaunchKernel((const void*)add, 2, 1, arguments, 0, nullptr), hipSuccess);
  EXPECT_EQ(hipLaunchCooperativeKernel(reinterpret_cast<void*>(&add), 1, 1, arguments, 0, nullptr),
            hipSuccess);
  EXPECT_EQ(take_result(), 9);
}

extern __shared__ int words[];
extern __shared__ int words[];

template <class T>
__noinline__ __device__ T* lds_as() {
  extern __shared__ __align__(16) T first[], rows[][2];
  return &first[2] == &rows[1][0] ? first : nullptr;
}

__global__ void sum_through_lds() {
  __shared__ int total;
  lds_as<int>()[threadIdx.x] = threadIdx.x;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 2; ++i) atomicAdd(&total, words[blockDim.x - 1 - threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&result, total);
}

TEST_F(LaunchSyntax, ExternSharedArraysAreOneMemory) {
  sum_through_lds<<<3, 4, 4 * sizeof(int)>>>();
  EXPECT_EQ(take_result(), 3 * 2 * 6);
  sum_through_lds<<<3, 100, 65536>>>();
  EXPECT_EQ(take_result(), 3 * 2 * 4950);
}

TEST_F(LaunchSyntax, TooLittleDynamicLdsIsAnErrorThatNamesTheKernel) {
  sum_through_lds<<<1, 100, 100>>>();
  EXPECT_THAT(hipGetErrorString(hipDeviceSynchronize()),
              testing::ContainsRegex("launch_syntax::sum_through_lds.*past the 100 bytes"));
  EXPECT_EQ(hipGetLastError(), hipErrorLaunchFailure);
  take_result();
}

TEST_F(LaunchSyntax, AFailureIsPrintedForProgramsThatIgnoreStatuses) {
  const auto program = [] {
    sum_through_lds<<<1, 4>>>();
    static_cast<void>(hipDeviceSynchronize());
    _exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0),
              "gridfit: .*sum_through_lds.*past the 0 bytes");
}

}  // namespace launch_syntax
