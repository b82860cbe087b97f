#pragma once

#include <gridfit/core/occupancy.hpp>

#include "tools/inspect/elf.hpp"
#include "tools/inspect/metadata.hpp"

namespace gridfit::tools {

struct CompiledKernel {
  KernelMetadata metadata;  ///< What the compiler used.
  Resources allocated;      ///< What the hardware gives it, by its descriptor. Without a block.
  std::uint32_t scratch = 0;
  bool has_dynamic_stack = false;
};

struct CodeObject {
  std::string target;  ///< "gfx90a:xnack-"
  const Architecture* architecture =
      nullptr;  ///< Null for a generic target, or one not in the table.
  int version = 0;
  std::vector<CompiledKernel> kernels;  ///< These point into the ELF file.
};

CodeObject read_code_object(const ElfFile& elf);

}  // namespace gridfit::tools
