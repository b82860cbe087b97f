#include "tools/gate/gate.hpp"

#include "protocol/messages.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace gridfit::tools {
namespace {

bool has_figures(const Row& row, Measure measure) {
  if (measure == Measure::times) return row.is_measured();
  if (measure == Measure::resources) return true;
  return row.status == Status::ok &&
         (row.numbers.find("grid") != nullptr || row.numbers.get("launches") > 0 ||
          (!row.kernels.empty() && row.kernels.front().launches > 0));
}

/// Skipped rows and rows without the measure count as absent.
bool takes_part(const Row& row, Measure measure) {
  return row.status == Status::failed || has_figures(row, measure);
}

bool drops_work(const Row& row) {
  return row.numbers.get("drops_work") != 0 ||
         std::ranges::any_of(row.kernels, [](const KernelCounts& kernel) {
           return kernel.drops_work.value_or(false);
         });
}

std::string common_device(const Results& base, const Results& head) {
  const std::string device = describe_device(base.context);
  const std::string other = describe_device(head.context);
  if (device == other || base.rows.empty() || head.rows.empty())
    return device.empty() ? other : device;
  const auto named = [](const std::string& text) {
    return text.empty() ? "a device that it does not name" : text;
  };
  fail("different devices cannot be compared: the base is from {}, and the head from {}",
       named(device), named(other));
}

void add_problems(Ruling& ruling, std::string_view side, const Results& results) {
  for (const std::string& problem : results.problems)
    ruling.problems.push_back(fmt::format("in the {}, {}", side, problem));
  if (std::ranges::any_of(results.rows, [&](const Row& row) {
        return has_figures(row, ruling.measure) || drops_work(row);
      }))
    return;
  ruling.problems.push_back(
      fmt::format("the {} has no {}", side,
                  ruling.measure == Measure::counts ? "row with a grid" : "measured row"));
}

std::unordered_map<std::string_view, double> thresholds_by_row(Ruling& ruling, const Results& base,
                                                               const Results& head,
                                                               const Thresholds& thresholds) {
  std::vector<std::string_view> names;
  for (const Results* side : {&base, &head}) {
    for (const Row& row : side->rows) names.push_back(row.name);
  }
  Thresholds::Assignment assignment = thresholds.assign(names);
  for (const std::string& key : assignment.unused_keys)
    ruling.notes.push_back(
        fmt::format("The threshold for \"{}\" applies to no row.", shortened(key, 100)));
  return std::move(assignment.by_row);
}

/// A capacity is sized for the largest cap in its sweep, and with no cap it decides the grid.
bool follows_another_capacity(const Row& base, const Row& head) {
  return base.labels.get("policy") == "none" &&
         base.numbers.get("capacity") != head.numbers.get("capacity");
}

/// Judges what figures cannot, and returns the pairs that are left.
std::vector<RowPair> pair_up(Ruling& ruling, const Results& base, const Results& head,
                             const GateOptions& options) {
  std::unordered_map<std::string_view, const Row*> unpaired;
  for (const Row& row : head.rows) unpaired.emplace(row.name, &row);
  ruling.rows.reserve(base.rows.size() + head.rows.size());
  const auto thresholds = thresholds_by_row(ruling, base, head, options.thresholds);
  std::vector<RowPair> pairs;
  for (const Row& old : base.rows) {
    if (!takes_part(old, options.measure)) continue;
    Judgement& judgement = ruling.rows.emplace_back(Judgement{old.name});
    const auto node = unpaired.extract(old.name);
    const Row* const now = node.empty() ? nullptr : node.mapped();
    if (now == nullptr || !takes_part(*now, options.measure)) {
      judgement.outcome = Outcome::removed;
      if (now != nullptr) judgement.reason = "skipped in the head: " + now->message;
    } else if (drops_work(*now)) {
      judgement.outcome = Outcome::broken;
      judgement.reason = std::string("the head ") + protocol::drops_work;
    } else if (drops_work(old) && now->status == Status::ok) {
      judgement.outcome = Outcome::improved;
      judgement.reason = "it no longer drops work, so its figures are not compared";
    } else if (old.status == Status::failed) {
      judgement.outcome = Outcome::undecided;
      judgement.reason = "failed in the base: " + old.message;
    } else if (now->status == Status::failed) {
      judgement.outcome = Outcome::broken;
      judgement.reason = "failed in the head: " + now->message;
    } else if (follows_another_capacity(old, *now)) {
      judgement.outcome = Outcome::undecided;
      judgement.reason =
          "its capacity differs: give both sides the same caps and blocks, or --live-fractions";
    } else {
      judgement.threshold = thresholds.at(old.name);
      pairs.push_back({&old, now, &judgement});
    }
  }
  for (const Row& row : head.rows) {
    if (!unpaired.contains(row.name) || !takes_part(row, options.measure)) continue;
    Judgement& judgement = ruling.rows.emplace_back(Judgement{row.name, Outcome::added});
    if (drops_work(row)) {
      judgement.outcome = Outcome::broken;
      judgement.reason = std::string("it is new, and ") + protocol::drops_work;
    } else if (row.status == Status::failed) {
      judgement.outcome = Outcome::undecided;
      judgement.reason = "new, and failed in the head: " + row.message;
    }
  }
  return pairs;
}

/// A run that may stop at any of several looks has that many chances of a false alarm.
double alpha_for(const Results& head) {
  return 0.05 / static_cast<double>(parse_whole(head.context.get("looks", "1"), "looks", 1, 64));
}

Ruling rule_on(const Results& base, const Results& head, const GateOptions& options) {
  Ruling ruling{.measure = options.measure, .device = common_device(base, head)};
  ruling.has_cpu_times = options.measure == Measure::times && head.is_from_cpu_platform();
  add_problems(ruling, "base", base);
  add_problems(ruling, "head", head);

  const std::vector<RowPair> pairs = pair_up(ruling, base, head, options);
  if (options.measure == Measure::times) {
    judge_times(pairs, alpha_for(head));
  } else {
    std::ranges::for_each(pairs,
                          options.measure == Measure::counts ? judge_counts : judge_resources);
  }
  const std::size_t mended_or_broken =
      ruling.count(Outcome::improved) + ruling.count(Outcome::broken);
  if (pairs.empty() && mended_or_broken == 0 && ruling.problems.empty())
    ruling.problems.emplace_back("the two sides have no measured row in common");
  if (const std::size_t removed = ruling.count(Outcome::removed);
      removed > 0 && !options.allow_removed) {
    ruling.problems.push_back(fmt::format("the head is missing {}; --allow-removed accepts that",
                                          counted(removed, "row")));
  }

  std::ranges::stable_sort(ruling.rows, {}, [](const Judgement& row) {
    return std::pair(row.outcome, row.shift ? -std::abs(row.shift->estimate) : 0);
  });
  if (ruling.count(Outcome::regressed) + ruling.count(Outcome::broken) > 0) {
    ruling.verdict = Verdict::fail;
  } else if (ruling.problems.empty() && ruling.count(Outcome::undecided) == 0) {
    ruling.verdict = Verdict::pass;
  }
  return ruling;
}

}  // namespace

std::string_view to_string(Outcome outcome) {
  constexpr std::array names{"regressed", "broken", "inconclusive", "removed",
                             "improved",  "new",    "pass"};
  return names[static_cast<std::size_t>(outcome)];
}

std::string_view to_string(Verdict verdict) {
  constexpr std::array names{"pass", "fail", "inconclusive"};
  return names[static_cast<std::size_t>(verdict)];
}

std::size_t Ruling::count(Outcome outcome) const {
  return std::ranges::count(rows, outcome, &Judgement::outcome);
}

Ruling gate(const Results& base, const Results& head, const GateOptions& options) {
  if (options.measure != Measure::counts) return rule_on(base, head, options);
  const KernelRows sides = rows_per_kernel(base, head);
  Ruling ruling = rule_on(sides.base, sides.head, options);
  ruling.notes.insert(ruling.notes.end(), sides.notes.begin(), sides.notes.end());
  const auto uncompared = std::ranges::count(ruling.rows, false, &Judgement::compares_idle_blocks);
  if (uncompared > 0) {
    ruling.notes.push_back(
        fmt::format("Idle blocks could not be compared in {}, which only the grids decide.",
                    counted(uncompared, "row")));
  }
  return ruling;
}

}  // namespace gridfit::tools
