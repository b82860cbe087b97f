#include "watcher.hpp"

#include "capture.hpp"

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
  const Watching* before_fork;  ///< So that a leak checker finds it.
};
Watching* watching = nullptr;

/// Null if there is none yet. A parent's counts are its own, and its pinned pages may be gone.
CountPool* pool_of(const LockedProcess& process) {
  return watching != nullptr && watching->forks == process->forks ? &watching->pool : nullptr;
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
  const RelaxedCapture relaxed;
  return hipHostRegister(&page, sizeof page, hipHostRegisterPortable) == hipSuccess;
}

bool grow_pool() {
  auto page = std::make_unique<LandingPage>();
  if (!pin(*page)) return false;
  stay_loaded();
  const LockedProcess process;
  if (watching == nullptr) process->log.collectors.push_back(collect_counts);
  if (pool_of(process) == nullptr) watching = new Watching{{}, {}, process->forks, watching};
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

Watcher::Watcher(const Site& site, const Launch& launch, hipStream_t stream)
    : entry_(*site.log()), launch_(launch), stream_(stream) {
  if (launch.work.kind != Work::Kind::exact) unwatched_ = copy_count();
  if (site.is_timed() && !is_capturing(stream)) stopwatch_ = start_stopwatch(stream);
}

std::optional<Unwatched> Watcher::copy_count() {
  const Work& work = launch_.work;
  if (work.address == nullptr) return Unwatched::no_address;
  if (is_capturing(stream_)) return Unwatched::captured;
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
    return hipMemcpyAsync(&word, work.address, bytes_of(work.storage), hipMemcpyDefault, stream_) ==
           hipSuccess;
  };
  if (!copy_to(landing_->first)) {
    pool_of(LockedProcess())->give_back(std::exchange(landing_, nullptr));
    return failed_copy();
  }
  return copy_to(landing_->second) ? std::nullopt : std::optional(failed_copy());
}

void Watcher::finish(bool was_launched) {
  const bool is_timed = stopwatch_ && hipEventRecord(stopwatch_->stop, stream_) == hipSuccess;
  const LockedProcess process;
  process->log.withdraw_plan(launch_.receipt.logged_plan);
  LaunchTally* const tally = was_launched ? &entry_.tally_for(launch_) : nullptr;
  LaunchTally* const awaits_count = landing_ != nullptr && !unwatched_ ? tally : nullptr;
  if (is_timed) {
    if (awaits_count != nullptr) ++awaits_count->unwatched(Unwatched::unfinished);
    await_time({*stopwatch_,
                was_launched ? &entry_ : nullptr,
                pool_of(process),
                {landing_, awaits_count, launch_}});
  } else if (landing_ != nullptr) {
    pool_of(process)->expect(landing_, launch_, awaits_count);
  }
  if (tally == nullptr) return;
  tally->add_grid(launch_.grid.total());
  if (unwatched_) {
    ++tally->unwatched(*unwatched_);
  } else if (landing_ == nullptr) {
    tally->add(Usage(launch_, launch_.work.items));
  }
}

}  // namespace gridfit::detail
