#include "tools/tune/point.hpp"

#include "protocol/row_names.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gridfit::tools {
namespace {

using Candidate = TuningPoint::Candidate;
using ArmsByCandidate = std::map<Candidate, Arm*>;

/// One case and timing under every candidate. Where the block is fixed, it is part of the case.
std::map<std::string, ArmsByCandidate> by_case(const Arms& arms) {
  std::map<std::string, ArmsByCandidate> cases;
  for (Arm* arm : arms) {
    const Row& row = arm->row;
    const GridPolicy& policy = row.variant.policy;
    // Under a profile or the environment, "default" is not what the program does by itself.
    const bool is_false_default = policy == GridPolicy::Kind::by_default && row.facts.steered;
    if (!arm->is_ok() || !policy.can_be_imposed() || is_false_default) continue;
    std::string name = name_without(row.name, protocol::NamePart::policy);
    if (row.any_block) name = name_without(name, protocol::NamePart::block);
    cases[name][{policy, row.any_block ? row.variant.block : 0}] = arm;
  }
  return cases;
}

TuningPoint point_of(const ArmsByCandidate& arms) {
  TuningPoint point;
  for (const auto& [candidate, arm] : arms) {
    const protocol::LaunchFacts& facts = arm->row.facts;
    point.benchmark = arm->row.subject.benchmark;
    if (!facts.kernel_key.empty()) point.kernel_key = facts.kernel_key;
    if (!facts.planned_items) continue;
    point.items = *facts.planned_items;
    // Version 0.1 recorded only the count that the case offered.
    point.counted = facts.planned_on_host.value_or(arm->row.subject.host_count)
                        ? ProfileEntry::Counted::host
                        : ProfileEntry::Counted::device;
  }
  return point;
}

/// A benchmark shows only one of its launches, so there the cap itself must be the same.
bool is_default_in_disguise(const Row& row, const Row& usual) {
  if (row.variant.timing == Timing::run) return launch_the_same_grids(row, usual);
  return row.facts.block && row.facts.block == usual.facts.block && row.facts.max_blocks_per_cu &&
         row.facts.max_blocks_per_cu == usual.facts.max_blocks_per_cu;
}

/// The candidates that every case has, with the default first.
void fill(TuningPoint& point, const std::vector<ArmsByCandidate>& cases) {
  const auto is_everywhere = [&](const Candidate& candidate) {
    return std::ranges::all_of(
        cases, [&](const ArmsByCandidate& arms) { return arms.contains(candidate); });
  };
  const GridPolicy by_default = GridPolicy::Kind::by_default;
  const std::vector<Candidate> defaults{{by_default, 0},
                                        {default_blocks_per_cu, 0},
                                        {by_default, default_block},
                                        {default_blocks_per_cu, default_block}};
  const auto usual = std::ranges::find_if(defaults, is_everywhere);
  if (usual == defaults.end()) return;
  point.candidates.push_back(*usual);
  const Row& usual_row = cases.front().at(*usual)->row;
  for (const auto& [candidate, arm] : cases.front()) {
    // Racing the default under another name would only give noise a second chance.
    if (candidate != *usual && is_everywhere(candidate) &&
        !is_default_in_disguise(arm->row, usual_row))
      point.candidates.push_back(candidate);
  }
  for (const ArmsByCandidate& arms : cases) {
    Arms& in_order = point.cases.emplace_back();
    for (const Candidate& candidate : point.candidates) in_order.push_back(arms.at(candidate));
  }
  point.no_cap_changed_a_grid = std::ranges::all_of(cases, [&](const ArmsByCandidate& arms) {
    return arms.size() > 1 && std::ranges::all_of(arms, [&](const auto& each) {
             return launch_the_same_grids(each.second->row, arms.at(*usual)->row);
           });
  });
}

}  // namespace

bool TuningPoint::changes_a_grid(std::size_t candidate) const {
  return std::ranges::any_of(cases, [&](const Arms& arms) {
    return !launch_the_same_grids(arms.front()->row, arms[candidate]->row);
  });
}

Costs TuningPoint::costs(const std::vector<std::size_t>& chosen,
                         const std::vector<std::size_t>& skipped) const {
  Costs result;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    std::size_t samples = SIZE_MAX;
    for (const Arms& arms : cases) samples = std::min(samples, arms[chosen[i]]->row.times.size());
    std::vector<double>& means = result.emplace_back(samples - std::min(samples, skipped[i]), 1.0);
    for (const Arms& arms : cases) {
      const std::vector<double> own = arms[chosen[i]]->row.costs();
      for (std::size_t j = 0; j < means.size(); ++j) {
        means[j] *=
            std::pow(std::max(own[skipped[i] + j], 1e-30), 1 / static_cast<double>(cases.size()));
      }
    }
  }
  return result;
}

std::vector<TuningPoint> points_of(const Arms& arms) {
  using Key = std::tuple<std::string, ProfileEntry::Counted, std::uint64_t>;
  std::map<Key, std::pair<TuningPoint, std::vector<ArmsByCandidate>>> found;
  for (auto& [name, candidates] : by_case(arms)) {
    const TuningPoint point = point_of(candidates);
    auto& entry = found[{point.kernel_key.empty() ? point.benchmark : point.kernel_key,
                         point.counted, point.items}];
    entry.first = point;
    entry.second.push_back(std::move(candidates));
  }
  std::vector<TuningPoint> points;
  points.reserve(found.size());
  for (auto& [key, entry] : found) fill(points.emplace_back(entry.first), entry.second);
  return points;
}

}  // namespace gridfit::tools
