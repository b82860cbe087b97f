#pragma once

#include "inspect/elf.hpp"

namespace gridfit {

/// Visits each AMD code object in an executable, library, object, archive, bundle or bare code
/// object. A file that has none is an Error that says why.
void for_each_code_object(Bytes file, const std::function<void(const ElfFile&)>& visit);

}  // namespace gridfit
