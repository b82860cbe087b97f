#pragma once

#include "tools/trials/strata.hpp"

namespace gridfit::tools {

/// The best candidate for some of a kernel's sizes.
struct SizeRange {
  ProfileEntry::Counted counted = ProfileEntry::Counted::any;
  std::uint64_t min_items = 0;
  std::uint64_t max_items = ProfileEntry::unbounded;
  std::size_t candidate = 0;  ///< 0: nothing clearly beat the program's own.
  Stratum launches;
};

/// As few ranges as get the clear gains. Each reaches half-way, on a log scale, to the next.
std::vector<SizeRange> choose_ranges(const std::vector<Stratum>& strata);

}  // namespace gridfit::tools
