#pragma once

#include "tools/inspect/bytes.hpp"

#include <memory>

namespace gridfit::tools {

struct Expanded {
  std::unique_ptr<char[]> memory;
  std::size_t size;
  std::size_t consumed;  ///< Of the compressed bytes.

  Bytes bytes() const { return {memory.get(), size}; }
};

/// Expands the zlib or zstd stream at the start of `compressed`, which must give exactly `size`
/// bytes. An absurd size is refused before any memory is taken.
Expanded expand(Bytes compressed, bool is_zstd, std::uint64_t size);

}  // namespace gridfit::tools
