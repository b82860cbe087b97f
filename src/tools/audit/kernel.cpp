#include "tools/audit/kernel.hpp"

namespace gridfit::tools {

std::string_view to_string(RegisterSource source) {
  constexpr std::array names{"none", "trace", "trace_maybe_halved", "binary"};
  return names[static_cast<std::size_t>(source)];
}

std::optional<double> AuditedKernel::gain_ns_at_most() const {
  if (findings.empty()) return std::nullopt;
  // Each fix wins its share of what the others have left.
  double left = 1;
  for (const Finding& finding : findings) {
    if (!finding.gain_ns_at_most) return std::nullopt;
    left *= 1 - *finding.gain_ns_at_most / durations.total_ns;
  }
  return durations.total_ns * (1 - left);
}

}  // namespace gridfit::tools
