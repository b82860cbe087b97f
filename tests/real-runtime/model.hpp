#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace model {

/// A kernel dispatch as the device received it.
struct Dispatch {
  std::array<std::uint32_t, 3> threads;  ///< In the whole grid.
  std::array<std::uint32_t, 3> block;
  std::uint32_t lds;
  bool cooperative;
};

/// The dispatches retired since the last call, the runtime's own copy kernels among them.
std::vector<Dispatch> take_dispatches();

}  // namespace model
