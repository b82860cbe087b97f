#include "io/text.hpp"
#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace gridfit {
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

std::string extent(const Side& side) {
  const Shift& shift = *side.entry->shift;
  return fmt::format("{}{} (95% interval {} to {}) in {}", side.count > 1 ? "at most " : "",
                     format_change(shift.estimate), format_change(shift.low),
                     format_change(shift.high), shortened(side.group->name, 200));
}

std::string sentence(const Tally& tally, std::size_t family_size) {
  std::string text = fmt::format("Against {}, {} ", spoken(tally.reference), spoken(tally.policy));
  const std::size_t unclear = tally.cases - tally.better.count - tally.worse.count;
  if (unclear == tally.cases) {
    text += fmt::format("makes no clear difference in {}.", counted(tally.cases, "case"));
    const double needed_p = 0.025 / static_cast<double>(family_size);
    if (tally.least_p <= needed_p) return text;
    return text + fmt::format(" With so few samples none could show: it takes --repetitions {}.",
                              samples_to_reach(needed_p));
  }
  const char* joint = "is";
  for (const auto& [side, is_better] :
       {std::pair(tally.better, true), std::pair(tally.worse, false)}) {
    if (side.count == 0) continue;
    const bool is_time = side.entry->row->metrics.empty();
    const char* const word =
        is_better ? (is_time ? "faster" : "better") : (is_time ? "slower" : "worse");
    text +=
        fmt::format("{} {} in {} of {}: {} {}", std::exchange(joint, ". It is"), word, side.count,
                    counted(tally.cases, "case"), is_time ? "time" : "cost", extent(side));
  }
  return unclear == 0 ? text + "."
                      : text + fmt::format(". There is no clear difference in {}.",
                                           counted(unclear, "case"));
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

}  // namespace gridfit
