#include "count_pool.hpp"

#include <algorithm>
#include <cstring>

namespace gridfit::detail {
namespace {

/// Collecting looks at every count in flight. Waiting for this share of them in launches keeps its
/// cost per launch constant.
constexpr std::size_t counts_looked_at_per_launch = 16;

template <class Stored>
std::uint64_t read_as(const void* address) {
  Stored value{};
  std::memcpy(&value, address, sizeof value);
  return value > 0 ? static_cast<std::uint64_t>(value) : 0;
}

}  // namespace

std::uint64_t read_count(const void* address, Count::Storage storage) {
  if (storage == Count::Storage::int32) return read_as<std::int32_t>(address);
  if (storage == Count::Storage::uint32) return read_as<std::uint32_t>(address);
  if (storage == Count::Storage::int64) return read_as<std::int64_t>(address);
  return read_as<std::uint64_t>(address);
}

void CountPool::add(Landing* landings, std::size_t count) {
  size_ += count;
  for (std::size_t i = 0; i < count; ++i) free_.push_back(landings + i);
}

Landing* CountPool::take(Count::Storage storage) {
  if (takes_before_collecting_-- == 0) {
    collect();
    takes_before_collecting_ = in_flight_.size() / counts_looked_at_per_launch;
  }
  if (free_.empty()) return nullptr;
  Landing* const landing = free_.back();
  free_.pop_back();
  *landing = {0, 0};
  std::memset(&landing->first, 0x5a, bytes_of(storage));
  std::memset(&landing->second, 0xa5, bytes_of(storage));
  return landing;
}

void CountPool::expect(Landing* landing, const Launch& launch, LaunchTally* tally) {
  if (tally != nullptr) ++tally->unwatched(Unwatched::unfinished);
  in_flight_.push_back({landing, tally, launch});
}

std::optional<std::uint64_t> CountPool::settle(const InFlight& count) {
  const std::uint64_t second = __atomic_load_n(&count.landing->second, __ATOMIC_ACQUIRE);
  const std::uint64_t first = __atomic_load_n(&count.landing->first, __ATOMIC_RELAXED);
  if (first != second) return std::nullopt;
  const Work& work = count.launch.work;
  const std::uint64_t n = std::min(read_count(&first, work.storage), work.items);
  if (count.tally != nullptr) {
    --count.tally->unwatched(Unwatched::unfinished);
    count.tally->add(Usage(count.launch, n));
  }
  give_back(count.landing);
  return n;
}

void CountPool::collect() {
  const auto has_arrived = [this](const InFlight& count) { return settle(count).has_value(); };
  in_flight_.erase(std::remove_if(in_flight_.begin(), in_flight_.end(), has_arrived),
                   in_flight_.end());
}

}  // namespace gridfit::detail
