#pragma once

// Runs a program as it stands, and then with caps drawn launch by launch.

#include "tools/trials/strata.hpp"

#include <functional>

namespace gridfit::tools {

/// The program's own comes first.
using Candidates = std::vector<protocol::GridPolicy>;

/// One watched run. Runs of different numbers draw differently.
using Watch = std::function<ProgramTimes(const Candidates& candidates, std::uint64_t run)>;

/// Why a kernel's caps can or cannot be compared.
enum class Standing : std::uint8_t { judged, too_rare, fixed, untimed };
std::string_view to_string(Standing standing);

/// One kernel on one kind of device. Its launches and time are those of one run as it stands.
struct WatchedKernel {
  Stratum total() const;

  DeviceKey device;
  std::string kernel;
  std::uint64_t launches = 0;
  double ns = 0;
  double share = 0;  ///< Of all kernels' time.
  Standing standing = Standing::untimed;
  std::size_t samples = 0;
  std::vector<Stratum> strata;
};

class Watching {
 public:
  /// Makes the run as the program stands.
  Watching(Watch watch, Candidates candidates);

  bool can_judge_any() const;

  /// The runs that it takes to give every numbered cap to a kernel that the program plans for.
  std::uint64_t runs_for_every_cap() const;
  void try_caps();

  const Candidates& candidates() const { return candidates_; }

  /// From the runs so far, the most time first.
  std::vector<WatchedKernel> kernels() const;

 private:
  Watch watch_;
  Candidates candidates_;
  ProgramTimes as_it_stands_;
  ProgramTimes trials_;
  std::uint64_t trial_runs_ = 0;
};

}  // namespace gridfit::tools
