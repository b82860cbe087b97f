#include "tools/report/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

double working_blocks(const Row& row) {
  return static_cast<double>(row.facts.grid.value_or(0)) -
         static_cast<double>(row.facts.idle_blocks.value_or(0));
}

/// Rows were sampled in turn, so each round gives a slope of its own, free of drift.
std::optional<IdlePrice> price_in(const Group& group) {
  double all_work = 0;
  for (const Entry& entry : group.entries)
    all_work = std::max(all_work, working_blocks(*entry.row));
  std::vector<const Row*> rows;
  std::vector<double> idle;
  std::size_t rounds = SIZE_MAX;
  for (const Entry& entry : group.entries) {
    const Row& row = *entry.row;
    const bool is_alike =
        working_blocks(row) == all_work && entry.policy() != GridPolicy::Kind::learned;
    if (!is_alike || !row.is_measured() || row.times.empty() || !row.facts.idle_blocks) continue;
    rows.push_back(&row);
    idle.push_back(static_cast<double>(*row.facts.idle_blocks));
    rounds = std::min(rounds, row.times.size());
  }
  if (std::ranges::all_of(idle, [&](double each) { return std::abs(each - idle.front()) < 1; }))
    return std::nullopt;

  std::vector<double> slopes;
  for (std::size_t round = 0; round < rounds; ++round) {
    std::vector<double> times;
    times.reserve(rows.size());
    for (const Row* row : rows) times.push_back(row->times[round]);
    slopes.push_back(slope(idle, times));
  }
  return IdlePrice{group.name, median_interval(slopes), rows.front()->subject.benchmark,
                   rows.front()->facts.block.value_or(0)};
}

}  // namespace

std::vector<IdlePrice> idle_prices(SomeSeries all) {
  std::vector<IdlePrice> prices;
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      if (std::optional<IdlePrice> price = price_in(group)) {
        price->series = series.name;
        prices.push_back(std::move(*price));
        break;
      }
    }
  }
  return prices;
}

}  // namespace gridfit::tools
