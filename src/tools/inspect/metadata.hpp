#pragma once

#include "tools/inspect/bytes.hpp"

namespace gridfit::tools {

struct KernelMetadata {
  std::string_view descriptor_symbol;  ///< Ends in ".kd".
  std::uint32_t vgprs = 0;             ///< A compiler includes the AGPRs, and assembly may not.
  std::optional<std::uint32_t> agprs;
  std::uint32_t sgprs = 0;
  std::uint32_t wave_size = 0;
  std::uint32_t max_block = 0;
  std::uint32_t required_block = 0;
  std::uint32_t spills = 0;
};

struct Metadata {
  std::string_view target;  ///< Empty before code object version 4.
  std::vector<KernelMetadata> kernels;
};

/// Reads the MessagePack in an AMDGPU note. The result points into `note`.
Metadata read_metadata(Bytes note);

}  // namespace gridfit::tools
