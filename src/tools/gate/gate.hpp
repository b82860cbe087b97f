#pragma once

#include "tools/gate/thresholds.hpp"
#include "tools/results/statistics.hpp"

namespace gridfit::tools {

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
std::string_view to_string(Outcome outcome);

struct Judgement {
  std::string name;
  Outcome outcome = Outcome::passed;
  std::string base;  ///< Each side's figures, as shown.
  std::string head;
  std::string reason;
  std::optional<Shift> shift;
  double threshold = 0;
  std::uint64_t repetitions_needed = 0;  ///< A side, to decide it.
  bool compares_idle_blocks = true;
};

enum class Verdict : std::uint8_t { pass, fail, inconclusive };
std::string_view to_string(Verdict verdict);

enum class Measure : std::uint8_t {
  times,
  counts,     ///< Grids and idle blocks, which have no noise.
  resources,  ///< Occupancy and scratch, from binaries.
};

struct GateOptions {
  Measure measure = Measure::times;
  Thresholds thresholds;
  bool allow_removed = false;
};

struct Ruling {
  Verdict verdict = Verdict::inconclusive;
  Measure measure = Measure::times;
  std::string device;
  bool has_cpu_times = false;
  std::vector<Judgement> rows;
  std::vector<std::string> problems;  ///< Each of these rules out a pass.
  std::vector<std::string> notes;

  std::size_t count(Outcome outcome) const;
};

/// Results from different devices, or of different kinds of figure, are an Error.
Ruling gate(const Results& base, const Results& head, const GateOptions& options);

/// A row that both sides have, and what is made of it.
struct RowPair {
  const Row* base;
  const Row* head;
  Judgement* judgement;
};

/// `alpha` is the chance that any row of identical code is called significant.
void judge_times(const std::vector<RowPair>& pairs, double alpha);
void judge_counts(const RowPair& pair);
void judge_resources(const RowPair& pair);

/// Both sides with a row for each kernel, under names that pair up.
struct KernelRows {
  Results base;
  Results head;
  std::vector<std::string> notes;
};
KernelRows rows_per_kernel(const Results& base, const Results& head);

/// The kernels of a binary, as rows for Measure::resources.
Results resources_of(const std::string& path);

}  // namespace gridfit::tools
