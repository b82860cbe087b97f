#include <gridfit/core/architecture.hpp>
#include <gridfit/core/error.hpp>
#include <gridfit/detail/names.hpp>

namespace gridfit {

const std::vector<Architecture>& architectures() {
  constexpr std::uint32_t kib = 1024;
  // From LLVM's AMDGPU back end and Mesa. The LDS granule of RDNA 2 and later is Mesa's alone, and
  // gfx1250 is LLVM's alone. Never destroyed: a Device points into it.
  // clang-format off
  static const auto* const table = new std::vector<Architecture>{
      //                          SIMDs slots VGPRs granule  LDS     granule  ELF
      {"gfx803",  Family::gcn,    4,    10,    256,  4,     64 * kib,  512, 0x2a},
      {"gfx900",  Family::gcn,    4,    10,    256,  4,     64 * kib,  512, 0x2c},
      {"gfx906",  Family::gcn,    4,    10,    256,  4,     64 * kib,  512, 0x2f},
      {"gfx908",  Family::gcn,    4,    10,    256,  4,     64 * kib,  512, 0x30},
      {"gfx90a",  Family::cdna,   4,     8,    512,  8,     64 * kib,  512, 0x3f},
      {"gfx942",  Family::cdna,   4,     8,    512,  8,     64 * kib,  512, 0x4c},
      {"gfx950",  Family::cdna,   4,     8,    512,  8,    160 * kib, 1280, 0x4f},
      {"gfx1010", Family::rdna,   2,    20,   1024,  8,     64 * kib,  512, 0x33},
      {"gfx1011", Family::rdna,   2,    20,   1024,  8,     64 * kib,  512, 0x34},
      {"gfx1012", Family::rdna,   2,    20,   1024,  8,     64 * kib,  512, 0x35},
      {"gfx1030", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x36},
      {"gfx1031", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x37},
      {"gfx1032", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x38},
      {"gfx1033", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x39},
      {"gfx1034", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x3e},
      {"gfx1035", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x3d},
      {"gfx1036", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x45},
      {"gfx1100", Family::rdna,   2,    16,   1536, 24,     64 * kib, 1024, 0x41},
      {"gfx1101", Family::rdna,   2,    16,   1536, 24,     64 * kib, 1024, 0x46},
      {"gfx1102", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x47},
      {"gfx1103", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x44},
      {"gfx1150", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x43},
      {"gfx1151", Family::rdna,   2,    16,   1536, 24,     64 * kib, 1024, 0x4a},
      {"gfx1152", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x55},
      {"gfx1153", Family::rdna,   2,    16,   1024, 16,     64 * kib, 1024, 0x58},
      {"gfx1200", Family::rdna,   2,    16,   1536, 24,     64 * kib, 1024, 0x48},
      {"gfx1201", Family::rdna,   2,    16,   1536, 24,     64 * kib, 1024, 0x4e},
      {"gfx1250", Family::gfx125, 4,    16,   1024, 16,    320 * kib, 2048, 0x49},
  };
  // clang-format on
  return *table;
}

const Architecture* find_architecture(std::string_view name) {
  const std::string wanted = detail::lowercase(architecture_name(name));
  for (const Architecture& arch : architectures()) {
    if (arch.name == wanted) return &arch;
  }
  return nullptr;
}

std::optional<Family> guess_family(std::string_view name) {
  if (const Architecture* arch = find_architecture(name)) return arch->family;
  const std::string target = detail::lowercase(architecture_name(name));
  if (target.rfind("gfx", 0) != 0) return std::nullopt;
  if (target.size() == 6) return target >= "gfx940" ? Family::cdna : Family::gcn;
  if (target.size() == 7) return target >= "gfx1250" ? Family::gfx125 : Family::rdna;
  return std::nullopt;
}

const Architecture& architecture(std::string_view name) {
  if (const Architecture* arch = find_architecture(name)) return *arch;
  std::string message = "unknown architecture '" + std::string(name) + "'; known:";
  for (const Architecture& arch : architectures()) message.append(" ").append(arch.name);
  throw Error(message);
}

}  // namespace gridfit
