#pragma once

#include <gridfit/core/profile.hpp>

#include "tools/runner/target.hpp"

namespace gridfit::tools {

/// The best choice for one kernel at one size.
struct Tuned {
  std::string kernel;
  ProfileEntry::Counted counted = ProfileEntry::Counted::any;
  std::uint64_t items = 0;
  Cap cap;  ///< Unset: the default stays.
  std::uint32_t block = 0;
  double change = 0;  ///< Of the cost, from the default's.
  std::size_t samples = 0;
  Goal goal = Goal::less_time;
  bool is_joint = false;  ///< The change is that of several kernels, which were moved together.
};

struct Tuning {
  RunDevice device;
  std::vector<Tuned> choices;  ///< In order of kernel, counted and items.
  std::vector<std::string> notes;
  bool any_failed = false;
  bool was_interrupted = false;
  bool answers_went_unchecked = false;
};

/// Fills in the caps to try where the spec names none, and adds the default to them.
protocol::Spec spec_for_tuning(protocol::Spec spec, bool numbers_only);

/// For a benchmark that allows any block and is given none, adds variants with other blocks.
void add_blocks(protocol::Experiment& experiment);

/// `budget` is in samples per case; by default it follows from the spec's repetitions.
Tuning tune(Target& target, const std::vector<protocol::Experiment>& experiments,
            const protocol::Spec& spec, std::optional<std::uint64_t> budget,
            const Progress& progress);

Tuning tune(Results results);

/// Each choice holds half-way, on a log scale, to the next size that was tuned. Far beyond the
/// first and last it fills only the gaps in `profile`, and after an interruption none.
Profile updated(const Profile& profile, const Tuning& tuning);

}  // namespace gridfit::tools
