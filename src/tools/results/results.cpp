#include "tools/results/results.hpp"

#include "tools/results/statistics.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

bool chooses_only_the_grid(const Row& row) {
  const GridPolicy& policy = row.variant.policy;
  return !row.has_own_knob && (policy.can_be_imposed() || policy == GridPolicy::Kind::exact);
}

/// By the mean and not the sum, since a program may take more steps in one run than in another.
bool have_the_same_grids(const KernelCounts& a, const KernelCounts& b) {
  return a.kernel == b.kernel && a.min_grid == b.min_grid && a.max_grid == b.max_grid &&
         (a.min_grid == a.max_grid || a.per_launch(a.blocks) == b.per_launch(b.blocks));
}

}  // namespace

std::vector<double> Row::costs() const {
  std::vector<double> result = figures();
  if (figures_goal() == Goal::higher_metric) {
    for (double& figure : result) figure = 1 / figure;
  }
  return result;
}

double Row::typical() const { return metrics.empty() ? typical_ns() : median(metrics); }

double Row::typical_ns() const {
  return times.empty() ? aggregate.value_or(Aggregate()).mean : median(times);
}

double Row::sample_count() const {
  return times.empty() && aggregate ? aggregate->count : static_cast<double>(times.size());
}

std::optional<double> Row::rate(std::optional<double> bytes) const {
  const double ns = bytes && is_measured() ? typical_ns() : 0;
  return ns > 0 ? std::optional(*bytes / ns) : std::nullopt;
}

void Row::mark(Status new_status, std::string reason) {
  if (new_status < status) return;
  status = new_status;
  message = std::move(reason);
}

bool launch_the_same_grids(const Row& a, const Row& b) {
  if (!chooses_only_the_grid(a) || !chooses_only_the_grid(b)) return false;
  if (a.facts.grid) return a.facts.grid == b.facts.grid && a.facts.block == b.facts.block;
  if (!a.kernels.empty() && !b.kernels.empty())
    return std::ranges::equal(a.kernels, b.kernels, have_the_same_grids);
  return a.facts.blocks && a.facts.blocks == b.facts.blocks && a.facts.launches == b.facts.launches;
}

Row& RowIndex::operator[](const std::string& name) {
  if (const auto known = by_name_.find(name); known != by_name_.end()) return *known->second;
  Row& row = rows_.emplace_back();
  row.name = name;
  by_name_.emplace(row.name, &row);
  return row;
}

}  // namespace gridfit::tools
