#include "tools/audit/advice.hpp"

#include <algorithm>
#include <map>

namespace gridfit::tools {

std::vector<Advice> rank_advice(const std::vector<AuditedKernel>& kernels, double trace_ns) {
  std::map<std::pair<std::string_view, bool>, std::vector<Advice::Case>> alike;
  for (std::size_t k = 0; k < kernels.size(); ++k) {
    for (std::size_t f = 0; f < kernels[k].findings.size(); ++f) {
      const Finding& finding = kernels[k].findings[f];
      alike[{finding.kind, finding.is_about_library}].push_back({k, f});
    }
  }
  const auto time_of = [&](Advice::Case each) { return kernels[each.kernel].durations.total_ns; };
  const auto gain_of = [&](Advice::Case each) {
    return kernels[each.kernel].findings[each.finding].gain_ns_at_most;
  };
  const auto stake_of = [&](Advice::Case each) { return gain_of(each).value_or(time_of(each)); };

  std::vector<Advice> ranked;
  for (auto& [key, cases] : alike) {
    Advice& advice = ranked.emplace_back(Advice{std::move(cases)});
    std::ranges::stable_sort(advice.cases, std::greater(), stake_of);
    double stake = 0;
    bool is_bounded = true;
    for (const Advice::Case each : advice.cases) {
      advice.time_ns += time_of(each);
      stake += stake_of(each);
      is_bounded &= gain_of(each).has_value();
    }
    if (is_bounded) advice.gain_ns_at_most = stake;
    advice.matters = stake >= 0.01 * trace_ns;
  }
  std::ranges::stable_sort(ranked, std::greater(), [](const Advice& advice) {
    return std::tuple(advice.matters, advice.gain_ns_at_most, advice.time_ns);
  });
  return ranked;
}

}  // namespace gridfit::tools
