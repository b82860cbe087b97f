#pragma once

#include <gridfit/core/occupancy.hpp>

#include "tools/results/statistics.hpp"

#include <variant>

namespace gridfit::tools {

/// A row's median, in nanoseconds or in its metric's own unit.
struct TypicalFigure {
  double value = 0;
  Goal goal = Goal::less_time;
};

/// Per launch, so that a program that merely runs longer has the same counts.
struct BlockCounts {
  double grid = 0;
  std::optional<double> idle;
  std::string why_idle_is_unknown;
};

struct ResourceUse {
  std::optional<Occupancy> occupancy;
  std::uint32_t scratch_bytes = 0;
};

/// What one side of a row is judged by, if anything.
using Figure = std::variant<std::monostate, TypicalFigure, BlockCounts, ResourceUse>;

/// In the order in which they are shown.
enum class Outcome : std::uint8_t {
  regressed,
  broken,
  undecided,
  removed,
  improved,
  added,
  passed
};

/// What the gate makes of one row.
struct Judgement {
  void conclude(Outcome new_outcome, std::string why) {
    outcome = new_outcome;
    reason = std::move(why);
  }

  std::string name;
  Outcome outcome = Outcome::passed;
  std::string reason;
  Figure base;
  Figure head;
  std::optional<Shift> shift;  ///< Of the cost.
  double threshold = 0;
  std::uint64_t repetitions_needed = 0;  ///< A side, to decide it.
  bool compares_idle_blocks = true;
};

enum class Decision : std::uint8_t { pass, fail, inconclusive };

struct Verdict {
  std::size_t count(Outcome outcome) const {
    return std::ranges::count(rows, outcome, &Judgement::outcome);
  }

  Decision decision = Decision::inconclusive;
  std::string device;
  bool has_cpu_times = false;
  std::vector<Judgement> rows;
  std::vector<std::string> problems;  ///< Each of these rules out a pass.
  std::vector<std::string> notes;
};

}  // namespace gridfit::tools
