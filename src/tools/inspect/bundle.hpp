#pragma once

// Clang's offload bundles, plain and compressed, and LLVM's offloading records.

#include "tools/inspect/bytes.hpp"

#include <functional>

namespace gridfit::tools {

bool is_bundle(Bytes bytes);

/// Visits what each of a run of bundles holds for a GPU. Only zeros may lie between them.
void for_each_bundled(Bytes bundles, const std::function<void(Bytes)>& visit);

}  // namespace gridfit::tools
