#include "dropped_work.hpp"

#include "count_pool.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace gridfit::detail {

#ifdef GRIDFIT_PLATFORM_CPU

StrideCheck* stride_check_for(const void* kernel, const std::string& symbol) {
  // One for all devices, so that a kernel is warned of once.
  static std::map<std::pair<const void*, std::string>, StrideCheck>* checks = nullptr;
  StrideCheck* check = nullptr;
  {
    const LockedProcess process;
    if (checks == nullptr) checks = new std::remove_pointer_t<decltype(checks)>;
    const auto [found, is_new] = checks->try_emplace({kernel, symbol}, symbol);
    check = &found->second;
    if (!is_new) return check;
  }
  cpu::observe(kernel, [check](dim3 grid, bool read_width) { check->ran(grid.x, read_width); });
  return check;
}

void check_for_dropped_work(const Site& site, const Launch& launch, hipStream_t stream) {
  const Work& work = launch.work;
  if (!site.doubts(launch) || launch.trips(work.items) <= 1) return;
  if (work.kind == Work::Kind::exact) return site.check_work(launch, work.items);
  if (work.address == nullptr) return;
  // A count on the device is right to read only when the stream gets to its launch.
  const auto check = [&site, launch] {
    const Work& queued = launch.work;
    site.check_work(launch, std::min(read_count(queued.address, queued.storage), queued.items));
  };
  std::ignore = cpu::enqueue_call(check, stream);  // A bad stream fails the launch itself.
}

#else

StrideCheck* stride_check_for(const void*, const std::string&) { return nullptr; }
void check_for_dropped_work(const Site&, const Launch&, hipStream_t) {}

#endif

}  // namespace gridfit::detail
