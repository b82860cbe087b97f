#include "tools/inspect/expand.hpp"

#include "tools/support/input.hpp"

#include <zlib.h>
#include <zstd.h>

namespace gridfit::tools {

Expanded expand(Bytes compressed, bool is_zstd, std::uint64_t size) {
  constexpr std::uint64_t largest = std::uint64_t{4} << 30;
  if (is_zstd) {
    const std::size_t frame = ZSTD_findFrameCompressedSize(compressed.data(), compressed.size());
    if (ZSTD_isError(frame) != 0)
      fail("a compressed bundle is cut short or corrupt: {}", ZSTD_getErrorName(frame));
    compressed = compressed.substr(0, frame);
  }
  if (size > largest || is_absurd_expansion(compressed.size(), size)) {
    fail("a compressed bundle of {} claims to expand to {}, and the limits are {} times and 4 GiB",
         format_bytes(static_cast<double>(compressed.size())),
         format_bytes(static_cast<double>(size)), most_expansion);
  }
  Expanded result{std::make_unique_for_overwrite<char[]>(size), size, compressed.size()};
  bool is_sound = true;
  if (is_zstd) {
    result.size = ZSTD_decompress(result.memory.get(), size, compressed.data(), compressed.size());
  } else {
    is_sound =
        uncompress2(reinterpret_cast<Bytef*>(result.memory.get()), &result.size,
                    reinterpret_cast<const Bytef*>(compressed.data()), &result.consumed) == Z_OK;
  }
  if (!is_sound || result.size != size)
    fail("a compressed bundle is cut short or corrupt: it does not expand to its {} bytes", size);
  return result;
}

}  // namespace gridfit::tools
