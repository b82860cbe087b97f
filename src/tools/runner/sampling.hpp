#pragma once

// Arms that are compared are always sampled in turn, so that drift hits all alike.

#include "tools/runner/process.hpp"
#include "tools/runner/target.hpp"

#include <span>

namespace gridfit::tools {

using Arms = std::vector<Arm*>;

/// Called after each launch or sample, with the share of this piece of work that is done.
using Step = std::function<void(double share)>;

/// Splits arms by timing: a cold sample would flush the cache under a batched one.
std::vector<Arms> by_timing(const Arms& arms);
Arms pointers_to(std::span<Arm> arms);

/// Verifies each arm, launches it untimed, and gives all one batch size if they have none.
void warm_up(const Arms& arms, const protocol::Spec& spec, const Step& step);

/// Adds `rounds` samples to each arm. One that fails keeps the reason and is left alone.
void sample(const Arms& arms, std::uint64_t rounds, const Step& step);

/// The median's 95% interval is within 1% of it.
bool has_settled(const std::vector<double>& figures);

/// Warms up and samples arms of one timing: as often as the spec says, or else until the noise
/// settles. An arm that never settles is marked as unsettled.
void measure(const Arms& arms, const protocol::Spec& spec, const Step& step,
             const std::function<Seconds()>& clock);

}  // namespace gridfit::tools
