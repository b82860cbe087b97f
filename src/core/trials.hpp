#pragma once

// `gridfit tune` and `sweep` have a running program try caps launch by launch, and time each.

#include <gridfit/core/policy.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gridfit::detail {

/// One way to size a grid. With neither field set, it is the program's own.
struct Candidate {
  /// A number, none, default or learned. Anything else is an Error that begins with `origin`.
  static Candidate named(std::string_view name, std::string_view origin);
  std::string name() const { return learned ? "learned" : to_string(cap); }

  Cap cap;
  bool learned = false;
};

struct Trials {
  /// Reads GRIDFIT_TRIAL_CAPS and GRIDFIT_TRIAL_RUN.
  static Trials from_environment();

  bool are_on() const { return !candidates.empty(); }

  /// The place of a candidate, at random but the same whenever `run` and `turn` are.
  std::size_t draw(std::uint64_t turn) const;

  /// The place of the one that every planned launch of this run gets: each number in its turn,
  /// or with no numbers the first.
  std::size_t for_whole_run() const;

  std::vector<Candidate> candidates;
  std::uint64_t run = 0;
};

/// Whether the program relies on the very grid that its cap gives.
inline bool needs_its_grid(const Policy& policy) {
  return policy.cap.kind == Cap::Kind::cover || policy.cap.kind == Cap::Kind::cooperative;
}

/// How often a launch's candidate is drawn.
enum class Drawn : std::uint8_t { never, per_run, per_launch };

struct TimedLaunch {
  Candidate candidate;
  Drawn drawn;
  bool host_count;
  std::uint32_t grid;
  std::uint32_t own_grid;  ///< What the program would have had.
  std::uint64_t size;      ///< What a profile is keyed by.
  std::optional<std::uint64_t> count;
  std::uint64_t trips;
  double ns;
  std::uint64_t turn = 0;  ///< Among the kernel's timed launches.
};

/// A kernel's total time, and an even sample of its launches that does not grow with them.
struct LaunchTimes {
  void add(TimedLaunch launch);

  std::uint64_t launches = 0;
  double ns = 0;
  std::vector<TimedLaunch> sample;
};

}  // namespace gridfit::detail
