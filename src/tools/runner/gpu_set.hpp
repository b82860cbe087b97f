#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gridfit::tools {

/// The GPUs that a key of gpu_overrides names: an architecture, a product, or one of TheRock's
/// families, in which "gfx94X-dcgpu" is gfx940 to gfx94f.
class GpuSet {
 public:
  explicit GpuSet(std::string name);

  const std::string& name() const { return name_; }
  bool is_empty() const { return arch_.empty(); }
  bool holds(std::string_view arch, std::uint32_t cus) const;

  /// Least for a product, more for an architecture, and more again for each X.
  std::size_t breadth() const;

 private:
  std::string name_;
  std::string arch_;
  std::uint32_t cus_ = 0;  ///< 0: any number.
};

}  // namespace gridfit::tools
