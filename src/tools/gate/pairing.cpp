#include "tools/gate/pairing.hpp"

#include "protocol/messages.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace gridfit::tools {
namespace {

bool has_figure(const Item& item) { return !std::holds_alternative<std::monostate>(item.figure); }

/// Skipped items and those without a figure count as absent.
bool takes_part(const Item& item) { return item.status == Status::failed || has_figure(item); }

std::string common_device(const Side& base, const Side& head) {
  const std::string device = base.device.description();
  const std::string other = head.device.description();
  if (device == other || base.items.empty() || head.items.empty())
    return device.empty() ? other : device;
  const auto named = [](const std::string& text) {
    return text.empty() ? "a device that it does not name" : text;
  };
  fail("different devices cannot be compared: the base is from {}, and the head from {}",
       named(device), named(other));
}

void add_problems(Verdict& verdict, std::string_view which, const Side& side,
                  std::string_view wanted) {
  for (const std::string& problem : side.problems)
    verdict.problems.push_back(fmt::format("in the {}, {}", which, problem));
  if (std::ranges::none_of(side.items,
                           [](const Item& item) { return has_figure(item) || item.drops_work; }))
    verdict.problems.push_back(fmt::format("the {} has no {}", which, wanted));
}

std::unordered_map<std::string_view, double> thresholds_by_name(Verdict& verdict, const Side& base,
                                                                const Side& head,
                                                                const Thresholds& thresholds) {
  std::vector<std::string_view> names;
  for (const Side* side : {&base, &head}) {
    for (const Item& item : side->items) names.push_back(item.name);
  }
  Thresholds::Assignment assignment = thresholds.assign(names);
  for (const std::string& key : assignment.unused_keys)
    verdict.notes.push_back(
        fmt::format("The threshold for \"{}\" applies to no row.", shortened(key, 100)));
  return std::move(assignment.by_row);
}

/// False if it takes their figures to judge them.
bool judge_without_figures(const Item& old, const Item* now, Judgement& row) {
  if (now == nullptr || !takes_part(*now)) {
    row.conclude(Outcome::removed, now == nullptr ? "" : "skipped in the head: " + now->message);
  } else if (now->drops_work) {
    row.conclude(Outcome::broken, std::string("the head ") + protocol::drops_work);
  } else if (old.drops_work && now->status == Status::ok) {
    row.conclude(Outcome::improved, "it no longer drops work, so its figures are not compared");
  } else if (old.status == Status::failed) {
    row.conclude(Outcome::undecided, "failed in the base: " + old.message);
  } else if (now->status == Status::failed) {
    row.conclude(Outcome::broken, "failed in the head: " + now->message);
  } else if (old.capacity_with_no_cap != now->capacity_with_no_cap) {
    row.conclude(
        Outcome::undecided,
        "its capacity differs: give both sides the same caps and blocks, or --live-fractions");
  } else {
    return false;
  }
  return true;
}

Judgement judge_new(const Item& item) {
  if (item.drops_work)
    return {item.name, Outcome::broken, std::string("it is new, and ") + protocol::drops_work};
  if (item.status == Status::failed)
    return {item.name, Outcome::undecided, "new, and failed in the head: " + item.message};
  return {item.name, Outcome::added};
}

std::vector<Pair> pair_up(Verdict& verdict, const Side& base, const Side& head,
                          const Thresholds& thresholds) {
  std::unordered_map<std::string_view, std::size_t> unpaired;
  for (std::size_t i = 0; i < head.items.size(); ++i) unpaired.emplace(head.items[i].name, i);
  const auto threshold_of = thresholds_by_name(verdict, base, head, thresholds);
  verdict.rows.reserve(base.items.size() + head.items.size());  // The pairs point into them.
  std::vector<Pair> pairs;
  for (std::size_t i = 0; i < base.items.size(); ++i) {
    const Item& old = base.items[i];
    if (!takes_part(old)) continue;
    Judgement& row = verdict.rows.emplace_back(Judgement{old.name});
    const auto partner = unpaired.extract(old.name);
    const Item* const now = partner.empty() ? nullptr : &head.items[partner.mapped()];
    if (judge_without_figures(old, now, row)) continue;
    row.base = old.figure;
    row.head = head.items[partner.mapped()].figure;
    row.threshold = threshold_of.at(old.name);
    pairs.push_back({i, partner.mapped(), &row});
  }
  for (const Item& item : head.items) {
    if (unpaired.contains(item.name) && takes_part(item)) verdict.rows.push_back(judge_new(item));
  }
  return pairs;
}

}  // namespace

Item Item::of(const Row& row, Figure figure) {
  const auto drops_work = [](const KernelCounts& kernel) { return kernel.drops_work == true; };
  return {row.name,
          std::move(figure),
          row.status,
          row.message,
          row.facts.drops_work || std::ranges::any_of(row.kernels, drops_work),
          row.variant.policy == GridPolicy::Kind::none ? row.facts.capacity : std::nullopt};
}

Verdict judge_sides(const Side& base, const Side& head, const GateOptions& options,
                    std::string_view wanted,
                    const std::function<void(const std::vector<Pair>&)>& judge) {
  Verdict verdict{.device = common_device(base, head)};
  add_problems(verdict, "base", base, wanted);
  add_problems(verdict, "head", head, wanted);
  const std::vector<Pair> pairs = pair_up(verdict, base, head, options.thresholds);
  judge(pairs);

  const std::size_t mended_or_broken =
      verdict.count(Outcome::improved) + verdict.count(Outcome::broken);
  if (pairs.empty() && mended_or_broken == 0 && verdict.problems.empty())
    verdict.problems.emplace_back("the two sides have no measured row in common");
  if (const std::size_t removed = verdict.count(Outcome::removed);
      removed > 0 && !options.allow_removed) {
    verdict.problems.push_back(fmt::format("the head is missing {}; --allow-removed accepts that",
                                           counted(removed, "row")));
  }
  std::ranges::stable_sort(verdict.rows, {}, [](const Judgement& row) {
    return std::pair(row.outcome, row.shift ? -std::abs(row.shift->estimate) : 0);
  });
  verdict.decide();
  return verdict;
}

}  // namespace gridfit::tools
