#include "tools/report/comparison.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace gridfit::tools {
namespace {

/// The cases in which a policy is clearly better, or clearly worse, and the most extreme of them.
struct ClearCases {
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
  GridPolicy reference;
  GridPolicy policy;
  std::size_t cases = 0;
  std::size_t cases_with_same_grids = 0;  ///< These are not compared.
  double least_p = 1;
  double log_shifts = 0;
  ClearCases better;
  ClearCases worse;

  double mean_shift() const {
    return cases == 0 ? INFINITY : log_shifts / static_cast<double>(cases);
  }
};

std::string in_words(const GridPolicy& policy) {
  if (policy.is_capped()) return "cap " + policy.name();
  if (policy == GridPolicy::Kind::none) return "no cap";
  return policy == GridPolicy::Kind::peer ? "the peer library" : "the " + policy.name() + " policy";
}

/// "faster in 11, by up to 75.5% (95% interval 72.8% to 77.4%; saxpy/float/device/size:1024)"
std::string clause(const ClearCases& side) {
  const Shift change = side.entry->change();
  const bool is_better = side.entry->shift->estimate < 0;
  const bool is_time = side.entry->row->metrics.empty();
  const bool falls = change.estimate < 0;
  const auto size = [&](double fraction) {
    return format_change(falls ? -fraction : fraction).substr(1);
  };
  return fmt::format("{} in {}, by {}{} (95% interval {} to {}; {})",
                     is_time ? (is_better ? "faster" : "slower") : (is_better ? "better" : "worse"),
                     counted(side.count, "case"), side.count > 1 ? "up to " : "",
                     size(change.estimate), size(falls ? change.high : change.low),
                     size(falls ? change.low : change.high), shortened(side.group->name, 200));
}

/// "is faster in 2 cases, by up to ..."
std::string comparison_in_words(const Tally& tally, std::size_t family_size) {
  std::vector<std::string> clauses;
  for (const ClearCases& side : {tally.better, tally.worse}) {
    if (side.count > 0) clauses.push_back(clause(side));
  }
  const std::size_t unclear = tally.cases - tally.better.count - tally.worse.count;
  if (!clauses.empty()) {
    const std::string rest = unclear == 0 ? ""
                                          : fmt::format(" There is no clear difference in {}.",
                                                        counted(unclear, "other case"));
    return fmt::format("is {}.{}", fmt::join(clauses, ", and "), rest);
  }
  const double needed_p = 0.025 / static_cast<double>(family_size);
  const std::string advice =
      tally.least_p <= needed_p
          ? ""
          : fmt::format(" With so few samples none could show: it takes --repetitions {}.",
                        samples_to_reach(needed_p));
  return fmt::format("makes no clear difference in {}.{}", counted(tally.cases, "case"), advice);
}

std::string sentence(const Tally& tally, std::size_t family_size) {
  std::string text =
      fmt::format("Against {}, {} ", in_words(tally.reference), in_words(tally.policy));
  if (tally.cases == 0) {
    return text + fmt::format("launches the same grids in {}, so it is not compared.",
                              counted(tally.cases_with_same_grids, "case"));
  }
  text += comparison_in_words(tally, family_size);
  if (tally.cases_with_same_grids == 0) return text;
  return text + fmt::format(" Their grids are the same in {}.",
                            counted(tally.cases_with_same_grids, "more case"));
}

std::vector<Tally> tally_all(const std::vector<Series>& all) {
  std::map<std::pair<GridPolicy, GridPolicy>, Tally> tallies;
  for (const Series& series : all) {
    for (const Group& group : series.groups) {
      for (const Entry& entry : group.entries) {
        if (!entry.shift && !entry.has_reference_grids) continue;
        Tally& tally = tallies
                           .try_emplace({group.reference, entry.policy()},
                                        Tally{group.reference, entry.policy()})
                           .first->second;
        ++(entry.shift ? tally.cases : tally.cases_with_same_grids);
        if (!entry.shift) continue;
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
  if (!others.empty() && others.front().cases == 0) {
    return {
        "The cap never changed a grid, so there is nothing to compare: every launch was small "
        "enough for the lowest cap, or took no cap."};
  }
  std::vector<std::string> findings;
  const auto eight = std::ranges::find_if(
      others, [](const Tally& t) { return is_eight_against_32(t.reference, t.policy); });
  double to_beat = INFINITY;
  if (eight != others.end()) {
    findings.push_back(sentence(*eight, eight->cases));
    to_beat = eight->mean_shift();
    others.erase(eight);
  }
  if (others.empty() || others.front().cases == 0) return findings;
  std::size_t comparisons = 0;
  for (const Tally& tally : others) comparisons += tally.cases;
  const Tally& best = others.front();
  // A second policy is worth a sentence only if it does clearly better than cap 8.
  if (std::isinf(to_beat) || (best.better.count > 0 && best.mean_shift() < to_beat - 0.03)) {
    findings.push_back(sentence(best, comparisons));
  }
  return findings;
}

}  // namespace gridfit::tools
