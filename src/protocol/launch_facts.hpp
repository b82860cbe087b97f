#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace gridfit::protocol {

/// What is known of a variant's launches, besides their time. Any of it may be missing from a file.
struct LaunchFacts {
  using Whole = std::optional<std::uint64_t>;

  /// Messages and results files both hold these as named numbers. `set` reads what
  /// `for_each_number` gives, and takes any other name for a counter.
  void set(std::string_view key, double number);
  void for_each_number(const std::function<void(std::string_view key, double number)>& visit) const;

  /// Takes all that `newer` knows.
  void update(const LaunchFacts& newer);

  // Of a benchmark's launch.
  Whole n;
  Whole capacity;
  Whole grid;
  Whole block;
  Whole max_blocks_per_cu;  ///< 0 for none.
  Whole idle_blocks;        ///< For an application, over all its launches.
  Whole trips;
  Whole wrong;  ///< Items of output, if it is verified.
  std::optional<double> waves_per_cu;
  std::optional<double> bytes;
  std::optional<double> algbw_bytes;
  std::optional<double> busbw_bytes;

  // Of an application's whole run.
  Whole launches;
  Whole blocks;

  // What a profile knows the launch by. A benchmark may plan with another count than its case's.
  std::string kernel_key;  ///< One to a line. Empty if the kernel has no name.
  Whole planned_items;
  std::optional<bool> planned_on_host;

  bool steered = false;  ///< A profile or the environment chose the cap.
  bool drops_work = false;
  bool includes_host_gaps = false;

  /// A benchmark's or another program's own.
  std::vector<std::pair<std::string, double>> counters;
};

}  // namespace gridfit::protocol
