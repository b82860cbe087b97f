#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include <dlfcn.h>
#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <thread>

namespace gridfit {
namespace {

__global__ void count_after_barrier(int* threads) {
  __syncthreads();
  atomicAdd(threads, 1);
}

bool runtime_works() {
  const DeviceArray<int> threads{std::vector{0}};
  hipLaunchKernelGGL(count_after_barrier, 50, 8, 0, nullptr, threads.data());
  check(hipDeviceSynchronize());
  return threads.read()[0] == 400;
}

bool checks_at_exit = false;

[[gnu::destructor]] void check_at_exit() {
  if (checks_at_exit && runtime_works()) std::fputs("works;", stderr);
}

TEST(Process, RuntimeOutlivesStaticDestructors) {
  const auto program = [] {
    std::atexit(check_at_exit);
    checks_at_exit = runtime_works();
    std::exit(0);
  };
  EXPECT_EXIT(program(), testing::ExitedWithCode(0), "works;works;");
}

TEST(Process, ForkedChildWorksWhileAnotherThreadIsInTheRuntime) {
  static std::atomic<bool> entered{false};
  static std::atomic<bool> forked{false};
  ASSERT_TRUE(runtime_works());
  std::thread busy([] {
    const auto hold = [](void*) {
      for (entered = true; !forked;) std::this_thread::yield();
    };
    check(hipLaunchHostFunc(nullptr, hold, nullptr));
    check(hipDeviceSynchronize());
  });
  while (!entered) std::this_thread::yield();
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(runtime_works() ? 0 : 1);
  }
  forked = true;
  busy.join();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(Process, TwoLibrariesThatEachCarryGridfitBothLoad) {
  for (const auto& [path, entry] :
       {std::pair{FIRST_LIBRARY, "first_library"}, std::pair{SECOND_LIBRARY, "second_library"}}) {
    void* const library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    EXPECT_TRUE(reinterpret_cast<bool (*)()>(dlsym(library, entry))());
  }
}

}  // namespace
}  // namespace gridfit
