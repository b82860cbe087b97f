#include "tools/runner/gpu_set.hpp"

#include <gridfit/core/device.hpp>
#include <gridfit/detail/names.hpp>

#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools {

GpuSet::GpuSet(std::string name) : name_(std::move(name)) {
  const std::string start = detail::lowercase(trim(name_.substr(0, name_.find_first_of("-:"))));
  if (start.starts_with("gfx") || start.starts_with("sm_")) {
    arch_ = start;
    return;
  }
  try {
    const Product& named = product(name_);
    arch_ = named.arch;
    cus_ = named.cus;
  } catch (const Error&) {
    arch_.clear();  // A spec may name a product that only a later gridfit knows.
  }
}

bool GpuSet::holds(std::string_view arch, std::uint32_t cus) const {
  const auto fits = [](char wanted, char found) { return wanted == 'x' || wanted == found; };
  return !is_empty() && std::ranges::equal(arch_, arch, fits) && (cus_ == 0 || cus_ == cus);
}

std::size_t GpuSet::breadth() const { return cus_ != 0 ? 0 : std::ranges::count(arch_, 'x'); }

}  // namespace gridfit::tools
