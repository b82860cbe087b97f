#include "launch_log.hpp"

#include <algorithm>
#include <numeric>

namespace gridfit::detail {
namespace {

/// A plan that waits for its launch behind more than this is counted, and then so is the launch.
constexpr std::size_t most_standing_plans = 16384;

}  // namespace

void LaunchTally::add_grid(std::uint64_t grid) {
  min_grid = launches++ == 0 ? grid : std::min(min_grid, grid);
  max_grid = std::max(max_grid, grid);
  blocks += grid;
}

void LaunchTally::add(Usage usage) {
  idle_blocks += usage.idle_blocks;
  max_trips = std::max(max_trips, usage.trips);
}

std::uint64_t LaunchTally::all_unwatched() const {
  return std::accumulate(reasons.begin(), reasons.end(), std::uint64_t{0});
}

std::optional<bool> LogEntry::drops_work() const {
  bool all_read_the_grid = !ran_short.empty();
  for (const auto& [read_the_grid, was_short] : ran_short) {
    if (*read_the_grid) continue;
    if (was_short) return true;
    all_read_the_grid = false;
  }
  return all_read_the_grid ? std::optional(false) : std::nullopt;
}

LogEntry& LaunchLog::entry_for(const std::string& kernel, const void* identity,
                               const DeviceKey& device, const std::string& device_name) {
  std::string name = kernel;
  if (name.empty()) {
    const std::size_t number = unnamed_.emplace(identity, unnamed_.size() + 1).first->second;
    name = "unnamed kernel " + std::to_string(number);
  }
  const LogEntry blank{name, device, device_name, entries_.size() + 1, {}, 0, {}};
  return entries_.try_emplace({name, device.arch, device.cus}, blank).first->second;
}

void LaunchLog::Plan::count_in(LaunchTally& sums) const {
  sums.add_grid(grid);
  if (unwatched) {
    ++sums.unwatched(*unwatched);
  } else {
    sums.add(usage);
  }
}

std::uint64_t LaunchLog::add_plan(LogEntry& entry, const Launch& launch) {
  for (; !plans_.empty(); plans_.pop_front(), ++first_plan_) {
    const Plan& oldest = plans_.front();
    if (oldest.tally == nullptr) continue;
    if (plans_.size() < most_standing_plans) break;
    oldest.count_in(*oldest.tally);
  }
  std::optional<Unwatched> unwatched;
  if (launch.work.kind != Work::Kind::exact)
    unwatched = launch.work.address != nullptr ? Unwatched::only_planned : Unwatched::no_address;
  plans_.push_back({&entry.tally_for(launch), static_cast<std::uint32_t>(launch.grid.total()),
                    unwatched, Usage(launch, launch.work.items)});
  return first_plan_ + plans_.size() - 1;
}

void LaunchLog::withdraw_plan(std::uint64_t number) {
  if (number >= first_plan_) plans_[number - first_plan_].tally = nullptr;
}

LaunchLog::Entries LaunchLog::summed() const {
  Entries sums = entries_;
  std::map<const LaunchTally*, LaunchTally*> copies;
  for (const auto& [key, entry] : entries_) {
    for (const auto& [shape, tally] : entry.tallies) copies[&tally] = &sums[key].tallies[shape];
  }
  for (const Plan& plan : plans_) {
    if (plan.tally != nullptr) plan.count_in(*copies[plan.tally]);
  }
  for (auto entry = sums.begin(); entry != sums.end();) {
    auto& tallies = entry->second.tallies;
    for (auto shape = tallies.begin(); shape != tallies.end();)
      shape = shape->second.launches == 0 ? tallies.erase(shape) : std::next(shape);
    entry = tallies.empty() && was_open_in_parent ? sums.erase(entry) : std::next(entry);
  }
  return sums;
}

void LaunchLog::start_afresh() {
  was_open_in_parent = is_open;
  first_plan_ += plans_.size();
  plans_.clear();
  for (auto& [key, entry] : entries_) {
    entry.profile_misses = 0;
    entry.times = {};
    for (auto& [shape, tally] : entry.tallies) tally = {};
  }
}

}  // namespace gridfit::detail
