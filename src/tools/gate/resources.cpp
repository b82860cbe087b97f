#include "tools/gate/pairing.hpp"

#include <algorithm>
#include <unordered_map>

namespace gridfit::tools {
namespace {

Side compiled_side(const Inspection& binary) {
  Side side;
  std::unordered_map<std::string, std::size_t> places;
  // Worst first, so that the worst copy speaks for a kernel that several code objects hold.
  for (const InspectedKernel& kernel : binary.kernels) {
    const std::string name = kernel.code->target + " " + kernel.names->demangled;
    const auto [place, is_new] = places.try_emplace(name, side.items.size());
    if (is_new) side.items.push_back({name, ResourceUse{kernel.occupancy}});
    auto& use = std::get<ResourceUse>(side.items[place->second].figure);
    use.scratch_bytes = std::max(use.scratch_bytes, kernel.scratch);
    use.has_dynamic_stack |= kernel.has_dynamic_stack;
  }
  return side;
}

double occupied_share(const ResourceUse& use) {
  return use.occupancy ? use.occupancy->fraction() : 0;
}

void judge_resources(Judgement& row) {
  const auto& base = std::get<ResourceUse>(row.base);
  const auto& head = std::get<ResourceUse>(row.head);
  if (occupied_share(head) < occupied_share(base)) {
    row.reason = "lost occupancy";
    if (head.occupancy)
      row.reason.append(", limited by ").append(to_string(head.occupancy->limiter));
  }
  if (head.scratch_bytes > base.scratch_bytes) row.add_reason("new scratch");
  if (head.has_dynamic_stack && !base.has_dynamic_stack) row.add_reason("a dynamic stack");
  if (!row.reason.empty()) {
    row.outcome = Outcome::regressed;
  } else if (occupied_share(head) > occupied_share(base) ||
             head.scratch_bytes < base.scratch_bytes ||
             head.has_dynamic_stack != base.has_dynamic_stack) {
    row.outcome = Outcome::improved;
  }
}

}  // namespace

Verdict compare_resources(const Inspection& base, const Inspection& head,
                          const GateOptions& options) {
  return judge_sides(compiled_side(base), compiled_side(head), options, "kernel",
                     [](const std::vector<Pair>& pairs) {
                       for (const Pair& pair : pairs) judge_resources(*pair.judgement);
                     });
}

}  // namespace gridfit::tools
