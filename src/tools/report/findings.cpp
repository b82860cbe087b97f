#include "tools/report/comparison.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace gridfit::tools {
namespace {

/// The cases in which a policy is clearly better, or clearly worse, and the most extreme of them.
struct Side {
  std::size_t count = 0;
  const Group* group = nullptr;
  const Entry* entry = nullptr;

  void add(const Group& where, const Entry& what) {
    if (count++ > 0 && std::abs(what.shift->estimate) <= std::abs(entry->shift->estimate)) return;
    group = &where;
    entry = &what;
  }
};

/// One policy against one reference, over every case that has both.
struct Tally {
  std::string reference;
  std::string policy;
  std::size_t cases = 0;
  double least_p = 1;
  double log_shifts = 0;
  Side better;
  Side worse;

  double mean_shift() const { return log_shifts / static_cast<double>(cases); }
};

std::string spoken(const std::string& policy) {
  if (to_whole(policy)) return "cap " + policy;
  return policy == "none"   ? "no cap"
         : policy == "peer" ? "the peer library"
                            : "the " + policy + " policy";
}

/// "faster in 11, by up to 75.5% (95% interval 72.8% to 77.4%; saxpy/float/device/size:1024)"
std::string clause(const Side& side) {
  const Shift& shift = *side.entry->shift;
  const bool is_better = shift.estimate < 0;
  const bool is_time = side.entry->row->metrics.empty();
  const auto size = [&](double change) {
    return format_change(is_better ? -change : change).substr(1);
  };
  return fmt::format("{} in {}, by {}{} (95% interval {} to {}; {})",
                     is_time ? (is_better ? "faster" : "slower") : (is_better ? "better" : "worse"),
                     counted(side.count, "case"), side.count > 1 ? "up to " : "",
                     size(shift.estimate), size(is_better ? shift.high : shift.low),
                     size(is_better ? shift.low : shift.high), shortened(side.group->name, 200));
}

std::string sentence(const Tally& tally, std::size_t family_size) {
  const std::string start =
      fmt::format("Against {}, {}", spoken(tally.reference), spoken(tally.policy));
  std::vector<std::string> clauses;
  for (const Side& side : {tally.better, tally.worse}) {
    if (side.count > 0) clauses.push_back(clause(side));
  }
  const std::size_t unclear = tally.cases - tally.better.count - tally.worse.count;
  if (!clauses.empty()) {
    const std::string rest = unclear == 0 ? ""
                                          : fmt::format(" There is no clear difference in {}.",
                                                        counted(unclear, "other case"));
    return fmt::format("{} is {}.{}", start, fmt::join(clauses, ", and "), rest);
  }
  const double needed_p = 0.025 / static_cast<double>(family_size);
  const std::string advice =
      tally.least_p <= needed_p
          ? ""
          : fmt::format(" With so few samples none could show: it takes --repetitions {}.",
                        samples_to_reach(needed_p));
  return fmt::format("{} makes no clear difference in {}.{}", start, counted(tally.cases, "case"),
                     advice);
}

std::vector<Tally> tally_all(const std::vector<Series>& all) {
  std::map<std::pair<std::string, std::string>, Tally> tallies;
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      for (const Entry& entry : group.entries) {
        if (!entry.shift) continue;
        Tally& tally =
            tallies
                .try_emplace({group.reference, entry.policy}, Tally{group.reference, entry.policy})
                .first->second;
        ++tally.cases;
        tally.least_p = std::min(tally.least_p, entry.shift->least_p);
        tally.log_shifts += std::log1p(entry.shift->estimate);
        if (entry.is_clear)
          (entry.shift->estimate < 0 ? tally.better : tally.worse).add(group, entry);
      }
    }
  }
  std::vector<Tally> best_first;
  best_first.reserve(tallies.size());
  for (const auto& each : tallies) best_first.push_back(each.second);
  std::ranges::stable_sort(best_first, {}, &Tally::mean_shift);
  return best_first;
}

}  // namespace

std::vector<std::string> findings_of(const std::vector<Series>& all) {
  std::vector<Tally> others = tally_all(all);
  std::vector<std::string> findings;
  const auto founding = std::ranges::find_if(
      others, [](const Tally& t) { return is_founding_pair(t.reference, t.policy); });
  double to_beat = INFINITY;
  if (founding != others.end()) {
    findings.push_back(sentence(*founding, founding->cases));
    to_beat = founding->mean_shift();
    others.erase(founding);
  }
  if (others.empty()) return findings;
  std::size_t comparisons = 0;
  for (const Tally& tally : others) comparisons += tally.cases;
  const Tally& best = others.front();
  // A second policy is worth a sentence only if it does clearly better than cap 8.
  if (findings.empty() || (best.better.count > 0 && best.mean_shift() < to_beat - 0.03)) {
    findings.push_back(sentence(best, comparisons));
  }
  return findings;
}

}  // namespace gridfit::tools
