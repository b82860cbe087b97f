#include "launch_timer.hpp"

#include <gridfit/hip/resources.hpp>

#include "../core/process.hpp"
#include "capture.hpp"

#include <cstdlib>
#include <deque>
#include <map>
#include <vector>

namespace gridfit::detail {
namespace {

/// More than a GPU's queue holds. The cpu platform's queues bound its own.
constexpr std::size_t most_running_on_a_gpu = 2048;

/// This copy's. Guarded by the process's lock, and never freed.
struct Timers {
  std::uint32_t forks;
  const Timers* before_fork;  ///< So that a leak checker finds them.
  std::map<int, std::vector<Stopwatch>> spare;
  std::deque<RunningLaunch> running;
  bool is_exiting = false;
};
Timers* timers = nullptr;

/// Null if there are none. A parent's events are its own.
Timers* timers_of(const LockedProcess& process) {
  return timers != nullptr && timers->forks == process->forks ? timers : nullptr;
}

TimedLaunch timed(const Launch& launch, std::optional<std::uint64_t> count, double ns) {
  const Work& work = launch.work;
  const Receipt& receipt = launch.receipt;
  const auto drawn = static_cast<Drawn>(receipt.drawn);
  const bool host_count = work.kind == Work::Kind::exact;
  if (host_count) count = work.items;
  return {receipt.candidate > 0 ? settings().trials.candidates[receipt.candidate - 1] : Candidate(),
          drawn,
          host_count,
          launch.grid.x,
          drawn == Drawn::never ? launch.grid.x : receipt.own_grid,
          work.kind == Work::Kind::unknown ? ProfileEntry::unbounded : work.items,
          count,
          count ? launch.trips(*count) : 1,
          ns};
}

std::optional<RunningLaunch> take_oldest() {
  const LockedProcess process;
  Timers* const own = timers_of(process);
  if (own == nullptr || own->is_exiting || own->running.empty()) return std::nullopt;
  const RunningLaunch oldest = own->running.front();
  own->running.pop_front();
  return oldest;
}

/// False if it has not finished.
bool read_time(const RunningLaunch& running) {
  const Stopwatch& stopwatch = running.stopwatch;
  float milliseconds = 0;
  hipError_t status = hipEventQuery(stopwatch.stop);
  if (status == hipErrorNotReady) return false;
  if (status == hipSuccess)
    status = hipEventElapsedTime(&milliseconds, stopwatch.start, stopwatch.stop);

  const LockedProcess process;
  const bool has_count = running.count.landing != nullptr;
  const auto count = has_count ? running.pool->settle(running.count) : std::nullopt;
  if (status != hipSuccess) return true;
  timers->spare[stopwatch.device].push_back(stopwatch);
  if (running.entry != nullptr)
    running.entry->times.add(timed(running.count.launch, count, 1e6 * milliseconds));
  return true;
}

/// Stops at the first that is still running, which on one stream holds up all the rest.
void read_oldest_times() {
  while (const std::optional<RunningLaunch> oldest = take_oldest()) {
    if (read_time(*oldest)) continue;
    const LockedProcess process;
    // A stream that is stuck must not keep the others from being timed.
    const bool is_full = timers->running.size() + 1 >= most_running_on_a_gpu && platform() != "cpu";
    timers->running.insert(is_full ? timers->running.end() : timers->running.begin(), *oldest);
    return;
  }
}

/// Registered after HIP has started, so it runs before HIP shuts down. The log comes later still.
void stop_timing_at_exit() {
  collect_times();
  if (Timers* const own = timers_of(LockedProcess())) own->is_exiting = true;
}

std::optional<Stopwatch> take_stopwatch(int device) {
  bool is_first = false;
  {
    const LockedProcess process;
    is_first = timers == nullptr;
    if (timers_of(process) == nullptr) timers = new Timers{process->forks, timers};
    if (is_first) process->log.collectors.push_back(collect_times);
    if (timers->is_exiting) return std::nullopt;
    if (timers->running.size() >= most_running_on_a_gpu && platform() != "cpu") return std::nullopt;
    if (std::vector<Stopwatch>& spare = timers->spare[device]; !spare.empty()) {
      const Stopwatch used = spare.back();
      spare.pop_back();
      return used;
    }
  }
  Stopwatch fresh{nullptr, nullptr, device};
  const bool made =
      hipEventCreate(&fresh.start) == hipSuccess && hipEventCreate(&fresh.stop) == hipSuccess;
  if (is_first) {
    stay_loaded();
    std::atexit(stop_timing_at_exit);
  }
  return made ? std::optional(fresh) : std::nullopt;
}

}  // namespace

std::optional<Stopwatch> start_stopwatch(hipStream_t stream) {
  const RelaxedCapture relaxed;
  read_oldest_times();
  int device = 0;
  static_cast<void>(hipGetDevice(&device));
  const std::optional<Stopwatch> stopwatch = take_stopwatch(device);
  if (!stopwatch || hipEventRecord(stopwatch->start, stream) == hipSuccess) return stopwatch;
  static_cast<void>(hipGetLastError());
  const LockedProcess process;
  timers->spare[device].push_back(*stopwatch);
  return std::nullopt;
}

void await_time(const RunningLaunch& running) {
  const LockedProcess process;
  timers->running.push_back(running);
}

void collect_times() {
  std::deque<RunningLaunch> taken;
  while (const std::optional<RunningLaunch> oldest = take_oldest()) taken.push_back(*oldest);
  if (taken.empty()) return;
  run_queued_work();
  const RelaxedCapture relaxed;
  for (const RunningLaunch& running : taken) {
    if (!read_time(running)) await_time(running);
  }
}

void run_queued_work() {
  if (platform() != "cpu") return;
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    const DeviceScope device(ordinal);
    static_cast<void>(hipDeviceSynchronize());
  }
}

}  // namespace gridfit::detail
