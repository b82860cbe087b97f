#include "tools/tune/tune.hpp"

#include "tools/runner/errors.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/point.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace gridfit::tools {
namespace {

/// Many points may call for the same note.
void drop_repeats(std::vector<std::string>& notes) {
  std::set<std::string> said;
  std::erase_if(notes, [&](const std::string& note) { return !said.insert(note).second; });
}

void note_problems(Tuning& tuning, const std::vector<Arm>& arms) {
  std::set<std::string> said;
  for (const Arm& arm : arms) {
    tuning.any_failed |= arm.row.status == Status::failed;
    if (arm.is_ok() || !said.insert(arm.row.message).second) continue;
    tuning.notes.push_back(
        fmt::format("{} {}: {}", arm.row.name, to_string(arm.row.status), arm.row.message));
  }
}

bool can_tune(Tuning& tuning, const TuningPoint& point) {
  if (!point.candidates.empty()) return true;
  tuning.notes.push_back(
      fmt::format("{} is left out where it has no measured row with cap 8 or its own default.",
                  point.benchmark));
  return false;
}

void record(Tuning& tuning, const TuningPoint& point, const Choice& choice) {
  if (!std::ranges::all_of(point.cases, [](const Arms& arms) { return arms.front()->is_ok(); }))
    return;
  Tuned tuned{.counted = point.counted,
              .items = point.items,
              .goal = point.cases.front().front()->row.figures_goal()};
  if (choice.candidate != 0 && point.changes_a_grid(choice.candidate)) {
    tuned.cap = point.candidates[choice.candidate].policy.cap();
    tuned.block = point.candidates[choice.candidate].block;
    tuned.change = choice.change;
  }
  if (point.no_cap_changed_a_grid) {
    const std::string where =
        point.counted == ProfileEntry::Counted::any
            ? ""
            : fmt::format(" for {} at {}", point.benchmark, counted(point.items, "item"));
    tuning.notes.push_back(fmt::format("The cap never changed a grid{}.", where));
  }
  for (const Arm* arm : point.cases.front()) tuned.samples += arm->row.times.size();
  if (point.kernel_key.empty() && point.benchmark != every_kernel) {
    tuning.notes.push_back(
        fmt::format("The kernel of {0} has no name here, so it is filed under \"{0}\": give "
                    "it that Policy::name where it is launched.",
                    point.benchmark));
  }
  tuned.is_joint = point.kernel_key.find('\n') != std::string::npos;
  for (const std::string& kernel :
       split(point.kernel_key.empty() ? point.benchmark : point.kernel_key, "\n")) {
    tuned.kernel = kernel;
    tuning.choices.push_back(tuned);
  }
}

Choice race_at(const TuningPoint& point, const protocol::Spec& spec, std::size_t budget,
               const Step& step) {
  std::size_t spent = 0;
  return race(point.candidates.size(), budget,
              [&](const std::vector<std::size_t>& chosen, std::size_t rounds) {
                std::vector<std::size_t> before;
                before.reserve(chosen.size());
                for (const std::size_t each : chosen)
                  before.push_back(point.cases.front()[each]->row.times.size());
                const Step report = [&](double) {
                  step(static_cast<double>(spent) / static_cast<double>(budget));
                };
                for (const Arms& all : point.cases) {
                  Arms arms;
                  for (const std::size_t each : chosen) arms.push_back(all[each]);
                  // Each change of case sets its data up anew.
                  if (spent == 0 || point.cases.size() > 1) warm_up(arms, spec, report);
                  sample(arms, rounds, report);
                }
                spent += rounds * chosen.size();
                return point.costs(chosen, before);
              });
}

}  // namespace

protocol::Spec spec_for_tuning(protocol::Spec spec, bool numbers_only) {
  using Kind = GridPolicy::Kind;
  if (spec.policies.empty()) spec.policies = {1, 2, 4, 8, 16, 32, 64, 128, Kind::none};
  std::erase_if(spec.policies, [&](const GridPolicy& policy) {
    return !policy.is_capped() && (numbers_only || policy != Kind::none);
  });
  if (spec.policies.empty())
    fail("--blocks-per-cu: there is no cap to try: give whole numbers or none");
  spec.policies.insert(spec.policies.begin(), Kind::by_default);
  return spec;
}

void add_blocks(protocol::Experiment& experiment) {
  const std::vector<protocol::Variant> given = experiment.variants;
  for (protocol::Variant variant : given) {
    if (variant.block == 0) {
      for (const std::uint32_t block : {64, 1024})
        experiment.variants.push_back({variant.policy, block, variant.timing});
    } else if (variant.policy == GridPolicy::Kind::by_default &&
               variant.block == given.front().block) {
      variant.block = 0;
      experiment.variants.push_back(variant);
    }
  }
}

Tuning tune(Target& target, const std::vector<protocol::Experiment>& experiments,
            const protocol::Spec& spec, std::optional<std::uint64_t> budget,
            const Progress& progress) {
  // One launch of each arm tells its kernel and the size that the host knows.
  constexpr double probing_share = 0.05;
  std::vector<Arm> arms;
  for (std::size_t i = 0; i < experiments.size(); ++i) {
    const Step step = [&](double) {
      progress(probing_share * static_cast<double>(i) / static_cast<double>(experiments.size()),
               experiments[i].subject.benchmark);
    };
    step(0);
    std::vector<Arm> more = target.arms(experiments[i]);
    protocol::Spec probe = spec;
    if (experiments[i].variants.front().timing != Timing::run)
      probe.warmup_iters = std::max<std::uint64_t>(spec.warmup_iters.value_or(2), 1);
    for (const Arms& alike : by_timing(pointers_to(more))) warm_up(alike, probe, step);
    std::ranges::move(more, std::back_inserter(arms));
  }

  Tuning tuning{target.context().device};
  const std::vector<TuningPoint> points = points_of(pointers_to(arms));
  const double total =
      std::accumulate(points.begin(), points.end(), 0.0, [](double sum, const TuningPoint& point) {
        return sum + static_cast<double>(point.cases.size());
      });
  double done = 0;
  for (const TuningPoint& point : points) {
    if (!can_tune(tuning, point)) continue;
    const std::size_t count = point.candidates.size();
    const std::size_t wanted =
        budget.value_or(spec.repetitions ? *spec.repetitions * count : usual_budget(count));
    const auto weight = static_cast<double>(point.cases.size());
    const Step step = [&](double share) {
      progress(std::lerp(probing_share, 1.0, (done + share * weight) / total), point.benchmark);
    };
    try {
      record(tuning, point, race_at(point, spec, std::max(wanted, least_budget(count)), step));
    } catch (const Interrupted&) {
      tuning.was_interrupted = true;
      tuning.notes.emplace_back("Interrupted: only the choices that were finished are kept.");
      break;
    }
    done += weight;
  }
  drop_repeats(tuning.notes);
  note_problems(tuning, arms);
  return tuning;
}

Tuning tune(Results results) {
  Tuning tuning{results.context.device};
  for (const std::string& problem : results.problems)
    tuning.notes.push_back("Incomplete: " + problem + ".");
  std::vector<Arm> arms;
  arms.reserve(results.rows.size());
  for (Rows& rows = results.rows; !rows.empty(); rows.pop_front())
    arms.push_back({std::move(rows.front())});
  for (const TuningPoint& point : points_of(pointers_to(arms))) {
    if (!can_tune(tuning, point)) continue;
    std::vector<std::size_t> everyone(point.candidates.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    const Costs recorded = point.costs(everyone, std::vector<std::size_t>(everyone.size()));
    if (recorded.front().size() < fewest_recorded_samples) {
      tuning.notes.push_back(fmt::format(
          "{} has too few samples to confirm a gain: sweep with --repetitions {} or more.",
          point.benchmark, fewest_recorded_samples));
    } else {
      record(tuning, point, choose_from(recorded));
    }
  }
  drop_repeats(tuning.notes);
  note_problems(tuning, arms);
  return tuning;
}

}  // namespace gridfit::tools
