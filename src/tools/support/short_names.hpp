#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gridfit::tools {

/// Labels for kernels whose names run to thousands of characters and differ in a few. A label has
/// about `width` characters, or up to twice that where it takes more to tell it from the others.
class ShortNames {
 public:
  /// `names` may be mangled and may repeat. They must outlive this.
  ShortNames(const std::vector<std::string_view>& names, std::size_t width);

  const std::string& operator[](std::string_view name) const { return labels_.at(name); }

 private:
  std::unordered_map<std::string_view, std::string> labels_;
};

}  // namespace gridfit::tools
