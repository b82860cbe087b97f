#pragma once

// From a spec to its cases and variants. A benchmark program that is run by itself uses the default
// spec, so its rows have the names that a sweep gives them.

#include <gridfit/core/error.hpp>

#include "protocol/messages.hpp"
#include "protocol/row_names.hpp"

#include <optional>

namespace gridfit::protocol {

inline constexpr std::size_t most_rows = 1'000'000;

/// What to sweep. An empty list or value means the default.
struct Spec {
  /// Each of these two may hold lists, which only the program's own names can tell how to split.
  std::vector<std::string> benchmarks;
  std::vector<std::string> operations;
  std::vector<std::string> data_types;
  std::optional<std::uint64_t> min_size;
  std::optional<std::uint64_t> max_size;
  double step_factor = 8;
  std::vector<std::string> counts;  ///< device, host
  std::vector<double> live_fractions;
  std::map<std::string, std::vector<std::int64_t>> axes;

  std::vector<GridPolicy> policies;
  std::vector<std::uint32_t> blocks;
  std::vector<Timing> timings;

  std::optional<std::uint64_t> warmup_iters;
  std::optional<std::uint64_t> test_iters;
  std::optional<std::uint64_t> repetitions;
  std::string filter;
};

struct Experiment {
  Case subject;
  std::vector<Variant> variants;
  bool any_block = false;  ///< Its benchmark lets the tuner choose the block.
};

/// A name that the program lacks, or more than `most_rows` rows, is an Error.
std::vector<Experiment> expand(const Spec& spec, const Description& program);

/// The steps of `expand`, for a spec that two programs share. `expand_known` passes over the names
/// that its program lacks, and may give nothing.
void check_names(const Spec& spec, const Description& program);
std::vector<Experiment> expand_known(const Spec& spec, const Description& program);
Error nothing_to_run(const Spec& spec);

std::uint64_t item_size(const std::string& data_type);

}  // namespace gridfit::protocol
