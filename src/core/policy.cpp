#include <gridfit/core/error.hpp>
#include <gridfit/core/policy.hpp>

#include "names.hpp"

#include <charconv>

namespace gridfit {

Cap parse_cap(std::string_view text, std::string_view origin) {
  if (detail::lowercase(text) == "none") return Cap::none();
  std::int64_t blocks = 0;
  const char* const end = text.data() + text.size();
  if (std::from_chars(text.data(), end, blocks).ptr != end || blocks < 1 || blocks > largest_cap) {
    throw Error(std::string(origin) + ": '" + std::string(text) +
                "' is not a cap: give a whole number from 1 to " + std::to_string(largest_cap) +
                ", or none");
  }
  return blocks;
}

std::string to_string(Cap cap) {
  switch (cap.kind) {
    case Cap::Kind::per_cu:
      return std::to_string(cap.value);
    case Cap::Kind::resident:
      return std::to_string(cap.value) + " x resident";
    case Cap::Kind::none:
      return "none";
    case Cap::Kind::cover:
      return "cover";
    case Cap::Kind::unset:
      break;
  }
  return "default";
}

}  // namespace gridfit
