#include "tools/tune/site.hpp"

#include "tools/results/row_name.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace gridfit::tools {
namespace {

using CandidateKey = std::pair<std::string, std::uint32_t>;
using ArmsByCandidate = std::map<CandidateKey, Arm*>;

/// One case and timing under every candidate. Where the block is fixed, it is part of the case.
std::map<std::string, ArmsByCandidate> by_case(const Arms& arms) {
  std::map<std::string, ArmsByCandidate> cases;
  for (Arm* arm : arms) {
    std::string name = arm->row.name;
    const std::string policy = take_part(name, "policy");
    if (!to_whole(policy) && policy != "none" && policy != "default") continue;
    // Under a profile or the environment, "default" is not what the program does by itself.
    if (policy == "default" && arm->row.numbers.get("steered") != 0) continue;
    const bool any_block = arm->row.numbers.get("any_block") != 0;
    const auto block =
        static_cast<std::uint32_t>(any_block ? to_whole(take_part(name, "block")).value_or(0) : 0);
    if (arm->is_ok()) cases[name][{policy, block}] = arm;
  }
  return cases;
}

Site site_of(const ArmsByCandidate& arms) {
  Site site;
  for (const auto& [candidate, arm] : arms) {
    const Row& row = arm->row;
    site.benchmark = row.labels.get("kernel", row.name.substr(0, row.name.find('/')));
    site.kernel_key = row.labels.get("kernel_key", site.kernel_key);
    if (const double* items = row.numbers.find("planned_items")) {
      site.items = static_cast<std::uint64_t>(std::clamp(*items, 0.0, 0x1p63));
      const bool is_host = row.name.find("/host/") != std::string::npos;
      site.counted = is_host ? ProfileEntry::Counted::host : ProfileEntry::Counted::device;
    }
  }
  return site;
}

/// The candidates that every case has, with the default first.
void fill(Site& site, const std::vector<ArmsByCandidate>& cases) {
  const auto is_everywhere = [&](const CandidateKey& key) {
    return std::ranges::all_of(cases,
                               [&](const ArmsByCandidate& arms) { return arms.contains(key); });
  };
  const std::string usual_cap = std::to_string(default_blocks_per_cu);
  const std::vector<CandidateKey> defaults{
      {"default", 0}, {usual_cap, 0}, {"default", default_block}, {usual_cap, default_block}};
  const auto usual = std::ranges::find_if(defaults, is_everywhere);
  if (usual == defaults.end()) return;
  std::vector keys{*usual};
  for (const auto& [key, arm] : cases.front()) {
    // Racing the default under another name would only give noise a second chance.
    const Fields<double>& numbers = cases.front().at(*usual)->row.numbers;
    const auto is_same = [&, &row = arm->row](const char* number) {
      return row.numbers.get(number, NAN) == numbers.get(number);
    };
    if (key != *usual && is_everywhere(key) && !(is_same("max_blocks_per_cu") && is_same("block")))
      keys.push_back(key);
  }
  for (const CandidateKey& key : keys) site.candidates.push_back({key.first, key.second});
  for (const ArmsByCandidate& arms : cases) {
    Arms& in_order = site.cases.emplace_back();
    for (const CandidateKey& key : keys) in_order.push_back(arms.at(key));
  }
}

}  // namespace

Costs Site::costs(const std::vector<std::size_t>& chosen,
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

std::vector<Site> sites_of(const Arms& arms) {
  using Key = std::tuple<std::string, ProfileEntry::Counted, std::uint64_t>;
  std::map<Key, std::pair<Site, std::vector<ArmsByCandidate>>> found;
  for (auto& [name, candidates] : by_case(arms)) {
    const Site site = site_of(candidates);
    auto& entry = found[{site.kernel_key.empty() ? site.benchmark : site.kernel_key, site.counted,
                         site.items}];
    entry.first = site;
    entry.second.push_back(std::move(candidates));
  }
  std::vector<Site> sites;
  sites.reserve(found.size());
  for (auto& [key, entry] : found) fill(sites.emplace_back(entry.first), entry.second);
  return sites;
}

}  // namespace gridfit::tools
