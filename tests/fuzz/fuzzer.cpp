// The libFuzzer entry point that scripts/fuzz runs. FUZZ_KIND picks the reader.

#include <gridfit/core/error.hpp>

#include "fuzz/readers.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const int file = memfd_create("input", 0);
  static const char* const kind = std::getenv("FUZZ_KIND");
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) < 0) std::abort();
  try {
    gridfit::tools::read_as(kind, "/proc/self/fd/" + std::to_string(file));
  } catch (const gridfit::Error&) {
    return 0;
  }
  return 0;
}
