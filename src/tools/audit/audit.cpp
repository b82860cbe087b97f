#include "tools/audit/audit.hpp"

#include "tools/audit/caveats.hpp"
#include "tools/audit/findings.hpp"
#include "tools/audit/resources.hpp"
#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

std::vector<AuditedKernel> kernels_by_time(const Trace& trace, std::uint32_t usual_wave_size) {
  std::vector<AuditedKernel> kernels;
  kernels.reserve(trace.shapes().size());
  for (const Trace::Shape& shape : trace.shapes()) {
    AuditedKernel& kernel = kernels.emplace_back(AuditedKernel{shape});
    kernel.library = library_of(shape);
    kernel.resources = {.block = static_cast<std::uint32_t>(shape.block),
                        .lds = shape.lds,
                        .wave_size = shape.wave_size != 0 ? shape.wave_size : usual_wave_size};
  }
  std::ranges::stable_sort(kernels, std::greater(),
                           [](const AuditedKernel& kernel) { return kernel.durations.total_ns; });
  return kernels;
}

void add_occupancies(Audit& audit, const Trace& trace, const Architecture& arch,
                     const std::vector<std::string>& binaries) {
  const Halving halving = halving_in(trace, arch);
  if (halving == Halving::yes)
    audit.notes.emplace_back("This profiler printed half of each VGPR count, so they are doubled.");
  for (AuditedKernel& kernel : audit.kernels)
    take_registers_from_trace(kernel, trace, arch, halving);
  if (!binaries.empty())
    take_resources_from_binaries(audit.kernels, trace, binaries, audit.gpu->target);
  for (AuditedKernel& kernel : audit.kernels) kernel.occupancy = occupancy_if_known(kernel, arch);
}

void add_findings(Audit& audit) {
  const auto device = audit.gpu ? std::optional(audit.gpu->device) : std::nullopt;
  std::unordered_map<std::string_view, std::uint64_t> largest_grids;
  for (const AuditedKernel& kernel : audit.kernels)
    largest_grids[kernel.name] = std::max(largest_grids[kernel.name], kernel.grid);
  for (AuditedKernel& kernel : audit.kernels)
    kernel.findings = findings_for(kernel, device, kernel.grid == largest_grids[kernel.name]);
  audit.advice = rank_advice(audit.kernels, audit.time_ns);
}

}  // namespace

Audit audit(const std::string& path, const AuditOptions& options) {
  const TracedRun run = read_traced_run(path, options.machine);
  Audit result{.ranks = compare_ranks(run), .notes = run.notes};
  if (run.gpus.size() == 1) result.gpu = run.gpus.front();
  result.kernels = kernels_by_time(run.trace, result.gpu ? result.gpu->device.wave_size : 0);
  for (const AuditedKernel& kernel : result.kernels) {
    result.dispatches += kernel.calls;
    result.time_ns += kernel.durations.total_ns;
  }
  if (result.gpu && result.gpu->device.architecture != nullptr) {
    add_occupancies(result, run.trace, *result.gpu->device.architecture, options.binaries);
  } else if (!options.binaries.empty()) {
    fail("--binary: {}", result.gpu ? "the occupancy rules of this device are not known"
                                    : "the trace does not say which code ran, so give --device");
  }
  add_findings(result);
  add_caveats(result, run, !options.binaries.empty());
  return result;
}

}  // namespace gridfit::tools
