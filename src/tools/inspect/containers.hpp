#pragma once

#include "tools/inspect/elf.hpp"

namespace gridfit::tools {

/// Visits each AMD code object in an executable, library, object, archive, bundle or bare code
/// object. False if the file holds only host code; one whose GPU code cannot be read is an Error.
bool for_each_code_object(Bytes file, const std::function<void(const ElfFile&)>& visit);

}  // namespace gridfit::tools
