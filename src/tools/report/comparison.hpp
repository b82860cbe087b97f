#pragma once

// Rows, arranged so that each stands beside the others that differ from it only in policy.

#include "tools/results/statistics.hpp"

namespace gridfit::tools {

struct Entry {
  const GridPolicy& policy() const { return row->variant.policy; }

  /// The shift as it is shown: in the row's own figure, which for a rate rises as the cost falls.
  Shift change() const { return shift->as_change_in(row->figures_goal()); }

  const Row* row;
  std::optional<Shift> shift;  ///< Of its cost, from that of the group's reference.
  bool is_clear = false;       ///< Significant, after correcting for the number of comparisons.
  bool has_reference_grids = false;  ///< And so no shift, which would be noise.
};

/// One case under every policy.
struct Group {
  std::string name;
  std::string label;  ///< Its size, or its name if it has none.
  std::vector<Entry> entries;
  GridPolicy reference;  ///< The policy `peer` if it was measured, else cap 32, else the first.

  /// Null unless it was measured.
  const Entry* find(const GridPolicy& policy) const;
};

/// Groups that differ only in size.
struct Series {
  std::string name;
  std::vector<Group> groups;
};

/// Points into `run`.
std::vector<Series> compare_policies(const Run& run);

/// Cap 8 against cap 32, which is judged apart from all other comparisons.
inline bool is_eight_against_32(const GridPolicy& reference, const GridPolicy& policy) {
  return reference == 32 && policy == 8;
}

struct IdlePrice {
  std::string name;
  Interval ns_per_block;
  std::string benchmark;
  std::uint64_t block = 0;
};

/// For each series, from its smallest case whose rows differ only in their idle blocks.
std::vector<IdlePrice> idle_prices(const std::vector<Series>& all);

/// What was found, in a sentence or two.
std::vector<std::string> findings_of(const std::vector<Series>& all);

}  // namespace gridfit::tools
