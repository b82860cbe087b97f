#include "grid.hpp"

#include "block.hpp"
#include "devices.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <numeric>
#include <random>
#include <thread>

namespace gridfit::cpu {
namespace {

/// Visits 0 to size - 1 once each, in an order that the seed decides, with no table.
class Order {
 public:
  Order(std::uint64_t size, std::uint64_t seed) : size_(size) {
    if (seed == 0) return;
    std::mt19937 random(static_cast<std::uint32_t>(seed));
    offset_ = random();
    for (step_ = random() % 65536 + 1; std::gcd(step_, size_) != 1;) ++step_;
  }

  std::uint64_t operator[](std::uint64_t i) const { return (i * step_ + offset_) % size_; }

 private:
  std::uint64_t size_;
  std::uint64_t step_ = 1;
  std::uint64_t offset_ = 0;
};

/// A dispatch in progress. Any number of threads may help with it.
class Job {
 public:
  Job(const Dispatch& dispatch, int wave_size)
      : dispatch_(dispatch),
        wave_size_(wave_size),
        blocks_(std::uint64_t{dispatch.grid.x} * dispatch.grid.y * dispatch.grid.z),
        batch_(std::clamp<std::uint64_t>(blocks_ / 256, 1, 16)),
        order_(blocks_, machine().seed) {}

  std::uint64_t blocks() const { return blocks_; }

  void help(BlockRunner& runner) {
    const dim3 grid = gridDim = dispatch_.grid;
    blockDim = dispatch_.block;
    warpSize = wave_size_;
    for (std::uint64_t first = 0; (first = next_.fetch_add(batch_)) < blocks_;) {
      for (std::uint64_t i = first; i < std::min(first + batch_, blocks_); ++i) {
        const std::uint64_t block = order_[i];
        blockIdx = dim3(static_cast<std::uint32_t>(block % grid.x),
                        static_cast<std::uint32_t>(block / grid.x % grid.y),
                        static_cast<std::uint32_t>(block / grid.x / grid.y));
        if (const std::string& failure = runner.run(dispatch_); !failure.empty()) {
          if (!failed_.exchange(true)) failure_ = "block " + std::to_string(block) + ": " + failure;
          next_ = blocks_;
          return;
        }
      }
    }
  }

  void rethrow_failure() const {
    if (failed_) throw KernelFailure(failure_);
  }

 private:
  const Dispatch& dispatch_;
  int wave_size_;
  std::uint64_t blocks_;
  std::uint64_t batch_;
  Order order_;
  std::atomic<std::uint64_t> next_{0};
  std::atomic<bool> failed_{false};
  std::string failure_;
};

/// A thread for each core but one. The thread that waits for a job is the last.
class Workers {
 public:
  Workers() {
    cpu_set_t cores;
    const int count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    for (int i = 1; i < count; ++i) std::thread([this] { serve(); }).detach();
  }

  void run(Job& job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    ++jobs_posted_;
    lock.unlock();
    if (job.blocks() > 1) posted_.notify_all();
    // A fiber may not move between threads, because code caches the address of thread_local data.
    thread_local BlockRunner runner(machine().seed);
    job.help(runner);
    lock.lock();
    job_ = nullptr;
    left_.wait(lock, [this] { return helping_ == 0; });
  }

 private:
  [[noreturn]] void serve() {
    BlockRunner runner(machine().seed);
    std::unique_lock lock(mutex_);
    for (std::uint64_t seen = 0;;) {
      posted_.wait(lock, [&] { return job_ != nullptr && jobs_posted_ != seen; });
      seen = jobs_posted_;
      Job& job = *job_;
      ++helping_;
      lock.unlock();
      job.help(runner);
      lock.lock();
      --helping_;
      left_.notify_one();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable left_;
  Job* job_ = nullptr;
  std::uint64_t jobs_posted_ = 0;
  int helping_ = 0;
};

}  // namespace

void run_grid(const Dispatch& dispatch, int wave_size) {
  static auto* const workers = new Workers;
  Job job(dispatch, wave_size);
  workers->run(job);
  job.rethrow_failure();
}

}  // namespace gridfit::cpu
