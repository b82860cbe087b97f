#pragma once

namespace gridfit::cpu {

/// The symbol of the function that starts at `address`, valid for ever. Null if its file is
/// stripped, or if the linker folded several functions into it.
const char* symbol_at(const void* address);

}  // namespace gridfit::cpu
