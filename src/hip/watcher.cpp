#include "watcher.hpp"

#include <gridfit/hip/resources.hpp>

#include <array>
#include <memory>
#include <utility>
#include <vector>

namespace gridfit::detail {
namespace {

/// Our own memory, pinned, since hipDeviceReset and the runtime's shutdown free what it allocated.
struct alignas(4096) LandingPage {
  std::array<Landing, 1024> landings;
};

/// A few times the launches that a GPU's queue holds. The cpu platform's queues bound its pool.
constexpr std::size_t most_landings_on_a_gpu = 8192;

/// This copy's. Guarded by the process's lock, and never freed.
struct Watching {
  CountPool pool;
  std::vector<LandingPage*> pages;
  std::uint32_t forks;
};
Watching* watching = nullptr;

/// Null if there is none yet. A parent's counts are its own, and its pinned pages may be gone.
CountPool* pool_of(const LockedProcess& process) {
  return watching != nullptr && watching->forks == process->forks ? &watching->pool : nullptr;
}

/// The cpu platform runs nothing until it is waited for.
void run_queued_work() {
  for (int ordinal = 0; ordinal < device_count(); ++ordinal) {
    const DeviceScope device(ordinal);
    static_cast<void>(hipDeviceSynchronize());
  }
}

void collect_counts() {
  const auto any_left = [] {
    const LockedProcess process;
    CountPool* const pool = pool_of(process);
    if (pool != nullptr) pool->collect();
    return pool != nullptr && pool->has_counts_in_flight();
  };
  if (any_left() && platform() == "cpu") {
    run_queued_work();
    any_left();
  }
}

bool pin(LandingPage& page) {
  // Relaxed, so as not to invalidate a capture on another stream.
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode));
  const hipError_t status = hipHostRegister(&page, sizeof page, hipHostRegisterPortable);
  static_cast<void>(hipThreadExchangeStreamCaptureMode(&mode));
  return status == hipSuccess;
}

bool grow_pool() {
  auto page = std::make_unique<LandingPage>();
  if (!pin(*page)) return false;
  stay_loaded();
  const LockedProcess process;
  if (watching == nullptr) process->log.collectors.push_back(collect_counts);
  if (pool_of(process) == nullptr) watching = new Watching{{}, {}, process->forks};
  auto& landings = watching->pages.emplace_back(page.release())->landings;
  watching->pool.add(landings.data(), landings.size());
  return true;
}

/// The program's next hipGetLastError is not about the watcher's calls.
Unwatched failed_copy() {
  static_cast<void>(hipGetLastError());
  return Unwatched::copy_failed;
}

}  // namespace

bool is_capturing(hipStream_t stream) {
  hipStreamCaptureStatus status = hipStreamCaptureStatusNone;
  // Where the query fails, so will the launch.
  return hipStreamIsCapturing(stream, &status) != hipSuccess ||
         status != hipStreamCaptureStatusNone;
}

Watcher::Watcher(LogEntry& entry, const Launch& launch, hipStream_t stream)
    : entry_(entry), launch_(launch) {
  if (launch.work.kind != Work::Kind::exact) unwatched_ = copy_count(stream);
}

std::optional<Unwatched> Watcher::copy_count(hipStream_t stream) {
  const Work& work = launch_.work;
  if (work.address == nullptr) return Unwatched::no_address;
  if (is_capturing(stream)) return Unwatched::captured;
  for (;;) {
    {
      const LockedProcess process;
      if (CountPool* const pool = pool_of(process)) {
        landing_ = pool->take(work.storage);
        if (landing_ != nullptr) break;
        if (pool->size() >= most_landings_on_a_gpu && platform() != "cpu")
          return Unwatched::pool_full;
      }
    }
    if (!grow_pool()) return failed_copy();
  }
  const auto copy_to = [&](std::uint64_t& word) {
    return hipMemcpyAsync(&word, work.address, bytes_of(work.storage), hipMemcpyDefault, stream) ==
           hipSuccess;
  };
  if (!copy_to(landing_->first)) {
    pool_of(LockedProcess())->give_back(std::exchange(landing_, nullptr));
    return failed_copy();
  }
  return copy_to(landing_->second) ? std::nullopt : std::optional(failed_copy());
}

void Watcher::finish(bool was_launched) {
  const LockedProcess process;
  process->log.withdraw_plan(launch_.receipt.logged_plan);
  LaunchTally* const tally = was_launched ? &entry_.tally_for(launch_) : nullptr;
  if (landing_ != nullptr)
    pool_of(process)->expect(landing_, launch_, unwatched_ ? nullptr : tally);
  if (tally == nullptr) return;
  tally->add_grid(launch_.grid.total());
  if (unwatched_) {
    ++tally->unwatched(*unwatched_);
  } else if (landing_ == nullptr) {
    tally->add(Usage(launch_, launch_.work.items));
  }
}

}  // namespace gridfit::detail
