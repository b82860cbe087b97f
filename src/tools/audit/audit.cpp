#include "tools/audit/audit.hpp"

#include "tools/audit/agents.hpp"
#include "tools/audit/files.hpp"
#include "tools/audit/readers.hpp"
#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools {
namespace {

std::optional<Device> find_device(const Trace& trace, const std::string& path,
                                  const AuditOptions& options, Audit& audit) {
  if (options.device) return options.device;
  std::vector<Agent> agents =
      options.agents_file.empty() ? trace.agents : read_agents(options.agents_file);
  if (const auto beside = agents.empty() ? agents_beside(path) : std::nullopt) {
    try {
      agents = read_agents(*beside);
    } catch (const Error& error) {
      audit.notes.push_back(
          fmt::format("A file beside the trace was of no use: {}.", error.what()));
    }
  }
  std::optional<Device> device = device_of(trace, agents);
  if (!device) {
    audit.notes.push_back(
        fmt::format("{}, so blocks per CU, occupancy and most findings are missing: give --device "
                    "NAME, --device FILE "
                    "with rocminfo's output, or --arch and --cus.",
                    agents.empty() ? "Neither the trace nor a file beside it names the device"
                                   : "The trace may have run on GPUs of several kinds"));
  } else if (device->architecture == nullptr) {
    audit.notes.push_back(fmt::format("The occupancy rules of {} are not known.", device->arch));
  }
  return device;
}

/// Profilers decoded two targets with a granule of 4 instead of 8, and so printed half.
bool has_halved_vgprs(const Trace& trace, const Architecture& arch) {
  if (trace.has_old_columns) return arch.family == Family::cdna;
  bool any_accum = false;
  bool any_ragged = false;
  for (const Trace::Shape& shape : trace.shapes()) {
    const Registers registers = shape.registers.value_or(Registers());
    any_accum |= registers.accum_vgprs > 0;
    any_ragged |= registers.arch_vgprs % 8 != 0;
  }
  return arch.name == "gfx950" && any_ragged && !any_accum;
}

void add_occupancy(AuditedKernel& kernel, const Architecture& arch, bool is_halved,
                   bool has_sgprs) {
  Resources& resources = kernel.resources;
  const Registers registers = kernel.registers.value_or(Registers());
  // gfx908's "accum" is a copy of the other count, and RDNA's SGPR count is a constant.
  resources.vgprs = registers.arch_vgprs * (is_halved ? 2 : 1) +
                    (arch.family == Family::cdna ? registers.accum_vgprs : 0);
  resources.sgprs = arch.is_gfx9_or_older() && has_sgprs ? registers.sgprs : 0;
  resources.wave_size = arch.has_wgps() && kernel.wave_size == 64 ? 64 : arch.wave_size();
  if (kernel.grid > 0) kernel.occupancy = occupancy(arch, resources);
}

void add_caveats(Audit& audit, const Trace& trace) {
  std::uint64_t untimed = 0;
  std::uint64_t shapeless = 0;
  bool lacks_registers = false;
  bool any_impossible = false;
  for (const AuditedKernel& kernel : audit.kernels) {
    untimed += kernel.calls - kernel.durations.count;
    shapeless += kernel.grid == 0 ? kernel.calls : 0;
    lacks_registers |= !kernel.registers;
    any_impossible |= kernel.occupancy && kernel.occupancy->blocks_per_unit == 0;
  }
  if (untimed > 0)
    audit.notes.push_back(
        fmt::format("Timestamps are missing or damaged for {}, whose time is left out.",
                    counted(untimed, "dispatch")));
  if (shapeless > 0)
    audit.notes.push_back(
        fmt::format("The grid is unknown for {}, as it is for kernels replayed from a graph.",
                    counted(shapeless, "dispatch")));
  if (audit.device && (lacks_registers || !trace.has_whole_lds)) {
    audit.notes.push_back(fmt::format("Occupancy is an upper bound, since the trace lacks {}.",
                                      lacks_registers ? "register counts" : "dynamic LDS"));
  }
  if (any_impossible)
    audit.notes.emplace_back(
        "Some kernels could not have run on this device: is it the right one?");
}

}  // namespace

Audit audit(const std::string& path, const AuditOptions& options) {
  const std::string file = trace_at(path);
  const Trace trace = read_trace(file);
  Audit result;
  result.device = find_device(trace, file, options, result);
  const Architecture* const arch = result.device ? result.device->architecture : nullptr;
  const bool is_halved = arch != nullptr && has_halved_vgprs(trace, *arch);
  if (is_halved)
    result.notes.emplace_back(
        "This profiler printed half of each VGPR count, so they are doubled here.");

  std::unordered_map<std::string_view, std::uint64_t> largest_grids;
  for (const Trace::Shape& shape : trace.shapes())
    largest_grids[shape.name] = std::max(largest_grids[shape.name], shape.grid);
  for (const Trace::Shape& shape : trace.shapes()) {
    AuditedKernel& kernel = result.kernels.emplace_back(AuditedKernel{shape});
    kernel.resources = {.block = static_cast<std::uint32_t>(shape.block),
                        .lds = shape.lds,
                        .wave_size = shape.wave_size};
    if (result.device && shape.wave_size == 0)
      kernel.resources.wave_size = result.device->wave_size;
    if (arch != nullptr) add_occupancy(kernel, *arch, is_halved, !trace.has_old_columns);
    kernel.findings = findings_for(kernel, result.device, shape.grid == largest_grids[shape.name]);
    result.dispatches += shape.calls;
    result.time_ns += shape.durations.total_ns;
  }
  std::ranges::stable_sort(result.kernels, std::greater(),
                           [](const AuditedKernel& kernel) { return kernel.durations.total_ns; });
  add_caveats(result, trace);
  return result;
}

}  // namespace gridfit::tools
