#pragma once

// Chooses among candidates by noisy measurement. Every candidate is tried: time is not monotonic in
// the cap, so climbing from one to its neighbour would stop at the wrong one.

#include <functional>
#include <optional>
#include <vector>

namespace gridfit::tools {

/// For each candidate asked for, its costs: lower is better. None: it failed.
using Costs = std::vector<std::vector<double>>;

/// Takes `rounds` fresh samples of each of `candidates`, in turn. Candidate 0 is the default.
using Draw = std::function<Costs(const std::vector<std::size_t>& candidates, std::size_t rounds)>;

struct Choice {
  std::size_t candidate = 0;
  double change = 0;  ///< Of the cost from the default's, as confirmed.
};

/// Races the others, dropping losers as it goes, and then tries the winner against the default on
/// fresh samples. Takes at most `budget` samples, which is at least `least_budget(candidates)`.
Choice race(std::size_t candidates, std::size_t budget, const Draw& draw);

std::size_t usual_budget(std::size_t candidates);
std::size_t least_budget(std::size_t candidates);

/// For samples that are already taken: the first half chooses, and the second confirms.
Choice choose_from(const Costs& recorded);

/// With fewer, choose_from can confirm nothing.
inline constexpr std::size_t fewest_recorded_samples = 7;

}  // namespace gridfit::tools
