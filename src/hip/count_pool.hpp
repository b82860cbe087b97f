#pragma once

#include <gridfit/core/launch.hpp>

#include "../core/launch_log.hpp"

#include <cstdint>
#include <optional>
#include <vector>

namespace gridfit::detail {

/// Pinned memory that a count is copied to twice, first to `first`.
///
/// The words start out different in every bit, so they are equal only once the count has arrived
/// whole, whatever its value. That takes no HIP call to find out: an event may not be queried
/// during a capture, nor after the runtime has shut down.
struct Landing {
  std::uint64_t first;
  std::uint64_t second;
};

inline std::size_t bytes_of(Count::Storage storage) {
  return storage == Count::Storage::int32 || storage == Count::Storage::uint32 ? 4 : 8;
}

/// The number at `address`, with 0 for a negative one.
std::uint64_t read_count(const void* address, Count::Storage storage);

/// Landings, and the launches whose counts are on their way to them.
class CountPool {
 public:
  struct InFlight {
    Landing* landing;
    LaunchTally* tally;
    Launch launch;
  };

  void add(Landing* landings, std::size_t count);
  std::size_t size() const { return size_; }

  /// Null if all are in flight.
  Landing* take(Count::Storage storage);
  void give_back(Landing* landing) { free_.push_back(landing); }

  /// `launch` is unwatched in `tally` until its count arrives. With no tally the count is dropped.
  void expect(Landing* landing, const Launch& launch, LaunchTally* tally);

  /// If the count has arrived, adds it to its tally, frees its landing and returns it.
  std::optional<std::uint64_t> settle(const InFlight& count);

  /// Adds the counts that have arrived to their tallies.
  void collect();
  bool has_counts_in_flight() const { return !in_flight_.empty(); }

 private:
  std::size_t size_ = 0;
  std::vector<Landing*> free_;
  std::vector<InFlight> in_flight_;
  std::size_t takes_before_collecting_ = 0;
};

}  // namespace gridfit::detail
