#include "tools/report/comparison.hpp"

#include "protocol/row_names.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace gridfit::tools {
namespace {

std::vector<Series> arrange(const Rows& rows) {
  using protocol::NamePart;
  std::vector<Series> all;
  std::unordered_map<std::string, std::size_t> series_places;
  std::unordered_map<std::string, std::size_t> group_places;
  for (const Row& row : rows) {
    const bool has_policy = row.variant.policy.is_stated();
    const std::string group_name = name_without(row.name, NamePart::policy);
    const std::string series_name = has_policy ? name_without(group_name, NamePart::size) : "";

    const auto [series_place, is_new_series] = series_places.try_emplace(series_name, all.size());
    if (is_new_series) all.push_back({series_name});
    std::vector<Group>& groups = all[series_place->second].groups;
    const auto [place, is_new] =
        group_places.try_emplace((has_policy ? '+' : '-') + group_name, groups.size());
    if (is_new) {
      const bool has_size = has_policy && series_name != group_name;
      groups.push_back({group_name, has_size ? format_bytes(static_cast<double>(row.subject.size))
                                    : has_policy ? ""
                                                 : group_name});
    }
    groups[place->second].entries.push_back({&row});
  }
  return all;
}

void compare_with_reference(Group& group) {
  // A copy moves other bytes than the kernel does, so only its bandwidth can be compared.
  const auto is_comparable = [](const Entry& entry) {
    return entry.row->is_measured() && entry.policy() != GridPolicy::Kind::memcpy;
  };
  const auto first = std::ranges::find_if(group.entries, is_comparable);
  if (first == group.entries.end()) return;
  const Entry* reference = group.find(GridPolicy::Kind::peer);
  if (first->row->variant.timing == Timing::run)
    reference = group.find(GridPolicy::Kind::by_default);
  if (reference == nullptr) reference = group.find(32);
  if (reference == nullptr) reference = &*first;
  group.reference = reference->policy();
  for (Entry& entry : group.entries) {
    if (&entry == reference || !is_comparable(entry)) continue;
    entry.has_reference_grids = launch_the_same_grids(*reference->row, *entry.row);
    if (!entry.has_reference_grids) entry.shift = shift_between(*reference->row, *entry.row);
  }
}

void mark_clear(const std::vector<Entry*>& family) {
  std::vector<double> p_values;
  p_values.reserve(family.size());
  for (const Entry* entry : family) p_values.push_back(entry->shift->p_either());
  const std::vector<double> adjusted = holm_adjusted(p_values);
  for (std::size_t i = 0; i < family.size(); ++i) family[i]->is_clear = adjusted[i] <= 0.05;
}

}  // namespace

const Entry* Group::find(const GridPolicy& policy) const {
  const auto found = std::ranges::find(entries, policy, &Entry::policy);
  return found != entries.end() && found->row->is_measured() ? &*found : nullptr;
}

std::vector<Series> compare_policies(const Run& run) {
  std::vector<Series> all = arrange(run.rows);
  std::array<std::vector<Entry*>, 2> families;
  for (Series& series : all) {
    for (Group& group : series.groups) {
      compare_with_reference(group);
      for (Entry& entry : group.entries) {
        if (entry.shift)
          families[is_eight_against_32(group.reference, entry.policy()) ? 1 : 0].push_back(&entry);
      }
    }
  }
  for (const auto& family : families) mark_clear(family);
  return all;
}

}  // namespace gridfit::tools
