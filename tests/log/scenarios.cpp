// Small programs for the tests of the launch log: log-scenarios NAME [NUMBER...]

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <iostream>
#include <map>
#include <thread>

using gridfit::Cap;
using gridfit::check;
using gridfit::Count;
using gridfit::DeviceArray;
using gridfit::on_device;
using gridfit::Policy;

__global__ void strides(const int* count, unsigned* idle) {
  if (threadIdx.x == 0 && static_cast<int>(blockIdx.x * blockDim.x) >= *count) atomicAdd(idle, 1U);
  for (auto i : gridfit::grid_stride(*count)) static_cast<void>(i);
}

__global__ void takes_its_count(int* count) {
  [[maybe_unused]] const unsigned width = gridDim.x;
  if (blockIdx.x + threadIdx.x == 0) *count = 0;
}

__global__ void one_item_each(char* visited, int n) {
  const auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < n) visited[i] = 1;
}

__global__ void strides_by_argument(char* visited, int n, int stride) {
  for (auto i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); i < n; i += stride)
    visited[i] = 1;
}

__global__ void nothing() { [[maybe_unused]] const unsigned width = gridDim.x; }

namespace {

constexpr int capacity = 1'000'000;
using Numbers = std::vector<int>;

/// Launches once for each count, and prints the blocks that found themselves idle.
void counts(const Numbers& all) {
  const DeviceArray<int> stored(all);
  const DeviceArray<int> count(1);
  const DeviceArray<unsigned> idle{std::vector{0U}};
  const gridfit::Stream stream;
  for (std::size_t i = 0; i < all.size(); ++i) {
    check(hipMemcpyAsync(count.data(), stored.data() + i, sizeof(int), hipMemcpyDefault, stream));
    gridfit::launch(strides, on_device(count.data(), capacity), stream, count.data(), idle.data());
  }
  std::cout << idle.read()[0] << '\n';
}

void overwritten_count(const Numbers&) {
  const DeviceArray<int> count{std::vector{300}};
  gridfit::launch(takes_its_count, on_device(count.data(), capacity), nullptr, count.data());
  std::cout << "before waiting " << *count.data() << '\n';
}

template <class Stored>
void launch_stored(const char* name, Stored value) {
  const auto* const count = new DeviceArray<Stored>(std::vector{value});  // Outlives the launch.
  static std::vector<const void*>& kept = *new std::vector<const void*>;
  kept.push_back(count);
  gridfit::launch(nothing, on_device(count->data(), capacity), Policy{}.with_name(name), nullptr);
}

void widths(const Numbers&) {
  launch_stored<std::int32_t>("negative", -1);
  launch_stored<std::uint32_t>("unsigned", 0xffffffff);
  launch_stored<std::int64_t>("wide", (1LL << 32) + 1);
  launch_stored<std::uint64_t>("zero", 0);
  launch_stored<std::uint32_t>("first pattern", 0x5a5a5a5a);
  launch_stored<std::uint32_t>("second pattern", 0xa5a5a5a5);
}

void unwatched(const Numbers&) {
  const DeviceArray<int> count{std::vector{1}};
  const Count live = on_device(count.data(), capacity);
  const gridfit::Stream stream;
  gridfit::plan(nothing, live, Policy{}.with_name("planned"));
  gridfit::launch(nothing, gridfit::at_most(capacity), Policy{}.with_name("at most"), stream);
  hipGraph_t graph = nullptr;
  check(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  gridfit::launch(nothing, live, Policy{}.with_name("captured"), stream);
  // The pool's first pages are pinned during another stream's capture.
  const gridfit::Stream other(hipStreamNonBlocking);
  gridfit::launch(nothing, live, Policy{}.with_name("captured"), other);
  check(hipStreamEndCapture(stream, &graph));
  check(hipGraphDestroy(graph));
}

/// Launches and streams, with no wait at all. Prints the peak of its memory in KiB.
void many(const Numbers& numbers) {
  const DeviceArray<int> count{std::vector{1}};
  const std::vector<gridfit::Stream> streams(numbers.at(1));
  const Policy policy = Policy{}.with_block(1).with_max_blocks(2);
  for (int i = 0; i < numbers.at(0); ++i) {
    gridfit::plan(nothing, 1, policy.with_name("only planned"));
    gridfit::launch(nothing, on_device(count.data(), 2), policy, streams[i % streams.size()]);
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << usage.ru_maxrss << '\n';
}

void plans(const Numbers&) {
  for (int i = 0; i < 1000; ++i) gridfit::plan(nothing, 1, Policy{}.with_name("and one launch"));
  gridfit::launch(nothing, 1, Policy{}.with_name("and one launch"), nullptr);
  std::vector<gridfit::Launch> planned(100,
                                       gridfit::plan(nothing, 1, Policy{}.with_name("reused")));
  for (int i = 0; i < 100; ++i)
    planned.push_back(gridfit::plan(nothing, 1, Policy{}.with_name("in advance")));
  for (const gridfit::Launch& launch : planned) gridfit::launch(nothing, launch, nullptr);
  const DeviceArray<char> visited(1);
  const gridfit::Launch both = gridfit::plan_together(1, {}, nothing, one_item_each);
  gridfit::launch(nothing, both, nullptr);
  gridfit::launch(one_item_each, both, nullptr, visited.data(), 1);
}

void drops(const Numbers& numbers) {
  const int n = numbers.at(0);
  const DeviceArray<char> visited(n);
  for (int i = 0; i < 3; ++i) gridfit::launch(one_item_each, n, nullptr, visited.data(), n);
}

void covers(const Numbers& numbers) {
  const int n = numbers.at(0);
  const DeviceArray<char> visited(n);
  gridfit::launch(one_item_each, n, Policy{}.with_cap(Cap::cover()), nullptr, visited.data(), n);
}

void drops_by_own_launch(const Numbers& numbers) {
  const int n = numbers.at(0);
  const DeviceArray<char> visited(n);
  const gridfit::Launch planned = gridfit::plan(one_item_each, n);
  hipLaunchKernelGGL(one_item_each, planned.grid, planned.block, 0, nullptr, visited.data(), n);
}

void drops_on_device(const Numbers& numbers) {
  const DeviceArray<char> visited(capacity);
  const DeviceArray<int> count(numbers);
  gridfit::launch(one_item_each, on_device(count.data(), capacity), nullptr, visited.data(),
                  numbers.at(0));
}

void says_it_strides(const Numbers& numbers) {
  const int n = numbers.at(0);
  const DeviceArray<char> visited(n);
  const auto planned = gridfit::plan(strides_by_argument, n, Policy{}.with_known_to_stride());
  gridfit::launch(strides_by_argument, planned, nullptr, visited.data(), n,
                  static_cast<int>(planned.grid.x * planned.block.x));
}

/// Children, and the plans in each. Another thread of the parent plans all the while.
void forks(const Numbers& numbers) {
  for (int i = 0; i < 100; ++i) gridfit::plan(nothing, 1);
  std::atomic<bool> done = false;
  std::thread busy([&] {
    while (!done) gridfit::plan(nothing, 1, Policy{}.with_name("busy"));
  });
  for (int child = 0; child < numbers.at(0); ++child) {
    if (fork() == 0) {
      alarm(20);
      for (int i = 0; i < numbers.at(1); ++i) gridfit::plan(nothing, 1);
      std::exit(0);
    }
    int status = 0;
    if (wait(&status) < 0 || status != 0) std::abort();
  }
  done = true;
  busy.join();
}

/// On one core there are no other threads, so a leak checker can be believed in the child.
void forks_after_launching(const Numbers&) {
  cpu_set_t one_core{};
  CPU_SET(sched_getcpu(), &one_core);
  if (sched_setaffinity(0, sizeof one_core, &one_core) != 0) std::abort();
  counts({10});
  std::cout.flush();
  int status = 0;
  if (fork() == 0) {
    counts({10, 10});
  } else if (wait(&status) < 0 || status != 0) {
    std::abort();
  }
}

void changes_folder(const Numbers&) {
  if (chdir("/") == 0) gridfit::launch(nothing, 1, nullptr);
}

struct LaunchesWhenDestroyed {
  // NOLINTNEXTLINE(bugprone-exception-escape): ending the program fails the test.
  ~LaunchesWhenDestroyed() {
    if (launches) counts({10});
  }
  bool launches = false;
} last_to_go;

void static_destructor(const Numbers&) {
  last_to_go.launches = true;
  counts({10});
}

/// The file may hold this many bytes, and a longer write kills.
void killed_while_writing(const Numbers& numbers) {
  gridfit::launch(nothing, 1, nullptr);
  const auto bytes = static_cast<rlim_t>(numbers.at(0));
  const rlimit no_core{0, 0}, size{bytes, bytes};
  setrlimit(RLIMIT_CORE, &no_core);
  setrlimit(RLIMIT_FSIZE, &size);
}

void exits_at_once(const Numbers& numbers) {
  counts({10});
  if (numbers.at(0) != 0) gridfit::write_log();
  _exit(0);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::map<std::string, void (*)(const Numbers&)> scenarios{
      {"counts", counts},
      {"overwritten-count", overwritten_count},
      {"widths", widths},
      {"unwatched", unwatched},
      {"many", many},
      {"plans", plans},
      {"drops", drops},
      {"covers", covers},
      {"drops-by-own-launch", drops_by_own_launch},
      {"drops-on-device", drops_on_device},
      {"says-it-strides", says_it_strides},
      {"forks", forks},
      {"forks-after-launching", forks_after_launching},
      {"changes-folder", changes_folder},
      {"static-destructor", static_destructor},
      {"killed-while-writing", killed_while_writing},
      {"exits-at-once", exits_at_once},
  };
  Numbers numbers;
  for (int i = 2; i < argc; ++i) numbers.push_back(std::stoi(argv[i]));
  scenarios.at(argv[1])(numbers);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
