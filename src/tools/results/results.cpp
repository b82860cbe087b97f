#include "tools/results/results.hpp"

#include "tools/results/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr double most_samples_aggregated = 1e9;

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

void Aggregate::set_median(double middle, double range) {
  median = middle;
  quartile_range = is_usable(range) ? range : normal_quartile_range * deviation;
}

Aggregate Aggregate::about_median() const {
  return {median, median_error(quartile_range / normal_quartile_range, 1), count};
}

Aggregate Aggregate::pooled_with(const Aggregate& other) const {
  const double total = count + other.count;
  const double gap = other.mean - mean;
  const double squares = (count - 1) * deviation * deviation +
                         (other.count - 1) * other.deviation * other.deviation +
                         gap * gap * count * other.count / total;
  return {mean + gap * other.count / total, std::sqrt(squares / (total - 1)), total};
}

std::vector<double> Row::costs() const {
  std::vector<double> result = figures();
  if (figures_goal() == Goal::higher_metric) {
    for (double& figure : result) figure = 1 / figure;
  }
  return result;
}

double Row::typical() const { return metrics.empty() ? typical_ns() : median(metrics); }

double Row::typical_ns() const {
  if (!times.empty()) return median(times);
  const Aggregate kept = aggregate.value_or(Aggregate());
  return kept.median > 0 ? kept.median : kept.mean;
}

double Row::sample_count() const {
  return times.empty() && aggregate ? aggregate->count : static_cast<double>(times.size());
}

std::vector<RunPart> Row::parts() const {
  return pooled.empty() ? std::vector<RunPart>{{times.size(), aggregate}} : pooled;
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

void Row::add_time(double ns) {
  is_usable(ns) ? times.push_back(ns) : mark(Status::failed, fmt::format("its time is {}", ns));
}

void Row::set_aggregate(double mean_ns, double deviation, double count) {
  if (!is_usable(mean_ns)) return mark(Status::failed, fmt::format("its time is {}", mean_ns));
  const bool has_spread = is_usable(deviation) && count >= 1 && count <= most_samples_aggregated;
  aggregate = has_spread ? Aggregate{mean_ns, deviation, count} : Aggregate{mean_ns};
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

Row& RowIndex::add(const std::string& name) {
  std::string unused = name;
  while (by_name_.contains(unused)) unused = fmt::format("{} #{}", name, 2 + namesakes_[name]++);
  return (*this)[unused];
}

}  // namespace gridfit::tools
