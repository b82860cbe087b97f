#pragma once

// Every offset and size in a binary is checked here before it is used.

#include "tools/support/text.hpp"

#include <bit>
#include <cstring>

namespace gridfit::tools {

static_assert(std::endian::native == std::endian::little, "as are the formats");

using Bytes = std::string_view;

inline Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset) {
    fail("it is cut short or corrupt: {} needs {} bytes at offset {}, of {} in all", what, size,
         offset, bytes.size());
  }
  return bytes.substr(offset, size);
}

template <class Number>
Number number_at(Bytes bytes, std::uint64_t offset, std::string_view what) {
  Number number = 0;
  std::memcpy(&number, slice(bytes, offset, sizeof number, what).data(), sizeof number);
  return number;
}

}  // namespace gridfit::tools
