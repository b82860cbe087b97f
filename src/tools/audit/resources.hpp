#pragma once

// What each kernel really uses: from the trace, with its quirks undone, or else from a binary.

#include "tools/audit/kernel.hpp"

#include <span>

namespace gridfit::tools {

/// Whether the profiler decoded VGPRs with a granule of 4 instead of 8, and so printed half.
enum class Halving : std::uint8_t { no, yes, maybe };

Halving halving_in(const Trace& trace, const Architecture& arch);

void take_registers_from_trace(AuditedKernel& kernel, const Trace& trace, const Architecture& arch,
                               Halving halving);

/// Fills in the kernels whose registers are not sure, by name, from the code for `target`.
void take_resources_from_binaries(std::span<AuditedKernel> kernels, const Trace& trace,
                                  const std::vector<std::string>& binaries,
                                  const std::string& target);

std::optional<Occupancy> occupancy_if_known(const AuditedKernel& kernel, const Architecture& arch);

}  // namespace gridfit::tools
