#pragma once

// The launch log's sums. All of it is guarded by the process's lock.

#include <gridfit/core/launch.hpp>
#include <gridfit/core/profile.hpp>

#include "trials.hpp"

#include <array>
#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace gridfit::detail {

/// Why a launch's count was never seen.
enum class Unwatched : std::uint8_t {
  no_address,
  only_planned,
  captured,
  pool_full,
  copy_failed,
  unfinished,
};
inline constexpr std::size_t unwatched_reasons = 6;

/// What a launch's grid came to, once its count is known.
struct Usage {
  Usage(const Launch& launch, std::uint64_t n)
      : idle_blocks(launch.idle_blocks(n)), trips(launch.trips(n)) {}

  std::uint64_t idle_blocks;
  std::uint64_t trips;
};

/// Sums over the launches of one kernel that shared a block, a cap and its source.
struct LaunchTally {
  void add_grid(std::uint64_t grid);
  void add(Usage usage);
  std::uint64_t& unwatched(Unwatched reason) { return reasons[static_cast<std::size_t>(reason)]; }
  std::uint64_t all_unwatched() const;

  std::uint64_t launches = 0;
  std::uint64_t blocks = 0;
  std::uint64_t min_grid = 0;
  std::uint64_t max_grid = 0;
  std::uint64_t idle_blocks = 0;  ///< This and max_trips leave out the unwatched launches.
  std::uint64_t max_trips = 0;
  std::array<std::uint64_t, unwatched_reasons> reasons{};
};

/// One kernel on one device.
struct LogEntry {
  struct Shape {
    bool operator<(const Shape& other) const {
      return std::tie(block, cap, source) < std::tie(other.block, other.cap, other.source);
    }

    std::uint64_t block;
    std::uint32_t cap;
    CapSource source;
  };

  LaunchTally& tally_for(const Launch& launch) {
    return tallies[{launch.block.total(), launch.max_blocks_per_cu, launch.cap_source}];
  }

  /// False if it read the grid's size. Empty if that is not known, and no work was seen to be lost.
  std::optional<bool> drops_work() const;

  std::string kernel;
  DeviceKey device;
  std::string device_name;
  std::size_t order = 0;  ///< Of first use, from 1.
  std::map<Shape, LaunchTally> tallies;
  std::uint64_t profile_misses = 0;

  /// For each checked kernel of this name, by whether it ever read the grid's size: whether it ran
  /// with too few blocks for one trip.
  std::map<const std::atomic<bool>*, bool> ran_short;

  LaunchTimes times;
};

class LaunchLog {
 public:
  using Entries = std::map<std::tuple<std::string, std::string, std::uint32_t>, LogEntry>;

  /// A kernel with no name is told apart by `identity`, and numbered in order of first use.
  LogEntry& entry_for(const std::string& kernel, const void* identity, const DeviceKey& device,
                      const std::string& device_name);

  /// Counts a plan as a launch that the program makes by itself, unless its number is withdrawn.
  std::uint64_t add_plan(LogEntry& entry, const Launch& launch);
  void withdraw_plan(std::uint64_t number);

  /// The entries so far, with the plans that still stand.
  Entries summed() const;

  /// For a forked child, whose parent reports what came before.
  void start_afresh();

  /// Each copy of gridfit that watches counts has one, which adds those that have arrived.
  std::vector<void (*)()> collectors;
  bool is_open = false;
  bool was_open_in_parent = false;

 private:
  struct Plan {
    void count_in(LaunchTally& sums) const;

    LaunchTally* tally;  ///< Null once withdrawn.
    std::uint32_t grid;
    std::optional<Unwatched> unwatched;
    Usage usage;
  };

  Entries entries_;
  std::map<const void*, std::size_t> unnamed_;
  std::deque<Plan> plans_;
  std::uint64_t first_plan_ = 1;
};

std::string log_as_text(const LaunchLog::Entries& entries);
std::string log_as_json(const LaunchLog::Entries& entries);

/// Arranges for the log to be written at exit, if there is one. Hold no lock.
void open_log();

}  // namespace gridfit::detail
