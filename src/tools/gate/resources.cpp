#include "tools/gate/gate.hpp"
#include "tools/inspect/inspect.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <map>

namespace gridfit::tools {
namespace {

std::string shown_resources(const Row& row) {
  const double* const share = row.numbers.find("occupancy");
  return fmt::format("{}{:.0f} B scratch",
                     share == nullptr ? "" : fmt::format("{:.0f}% occupancy, ", 100 * *share),
                     row.numbers.get("scratch_bytes"));
}

}  // namespace

Results resources_of(const std::string& path) {
  Results results;
  std::map<std::string, std::size_t> places;
  // Worst first, so that the worst copy speaks for a kernel that several code objects hold.
  for (const InspectedKernel& kernel : inspect({path}, {}).kernels) {
    const std::string name = fmt::format("{} {}", kernel.code->target, kernel.names->demangled);
    const auto [place, is_new] = places.try_emplace(name, results.rows.size());
    if (is_new) results.rows.push_back({name});
    Row& row = results.rows[place->second];
    row.numbers.set("scratch_bytes",
                    std::max<double>(row.numbers.get("scratch_bytes"), kernel.scratch));
    if (!is_new || !kernel.occupancy) continue;
    row.numbers.set("occupancy", kernel.occupancy->fraction());
    row.labels.set("limiter", std::string(to_string(kernel.occupancy->limiter)));
  }
  return results;
}

void judge_resources(const RowPair& pair) {
  const auto change = [&](std::string_view key) {
    return pair.head->numbers.get(key) - pair.base->numbers.get(key);
  };
  Judgement& row = *pair.judgement;
  row.base = shown_resources(*pair.base);
  row.head = shown_resources(*pair.head);
  if (change("occupancy") < 0)
    row.reason = "lost occupancy, limited by " + pair.head->labels.get("limiter");
  if (change("scratch_bytes") > 0)
    row.reason += row.reason.empty() ? "new scratch" : "; new scratch";
  if (!row.reason.empty()) {
    row.outcome = Outcome::regressed;
  } else if (change("occupancy") > 0 || change("scratch_bytes") < 0) {
    row.outcome = Outcome::improved;
  }
}

}  // namespace gridfit::tools
