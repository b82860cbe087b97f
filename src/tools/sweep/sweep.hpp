#pragma once

#include "tools/runner/target.hpp"

namespace gridfit::tools {

/// One of several parts of a sweep. Cases are dealt out in turn, so each part gets sizes of all
/// kinds.
struct Shard {
  std::uint64_t index = 0;
  std::uint64_t count = 1;

  bool has(std::size_t place) const { return place % count == index; }
};

/// "0/4"
Shard parse_shard(std::string_view text);

/// Measures the shard's experiments. If the user interrupts, what has finished is returned, with
/// the context key `partial`.
Results sweep(Target& target, const std::vector<protocol::Experiment>& experiments,
              const protocol::Spec& spec, Shard shard, const Progress& progress);

}  // namespace gridfit::tools
