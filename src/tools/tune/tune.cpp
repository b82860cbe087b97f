#include "tools/tune/tune.hpp"

#include "tools/runner/errors.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/site.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace gridfit::tools {
namespace {

void note(Tuning& tuning, const std::string& text) {
  if (std::ranges::find(tuning.notes, text) == tuning.notes.end()) tuning.notes.push_back(text);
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

bool can_tune(Tuning& tuning, const Site& site) {
  if (!site.candidates.empty()) return true;
  note(tuning,
       fmt::format("{} is left out where it has no measured row with cap 8 or its own default.",
                   site.benchmark));
  return false;
}

void record(Tuning& tuning, const Site& site, const Choice& choice) {
  if (!std::ranges::all_of(site.cases, [](const Arms& arms) { return arms.front()->is_ok(); }))
    return;
  Tuned tuned{"", site.counted, site.items, {}, 0, choice.change};
  if (choice.candidate != 0) {
    const Site::Candidate& winner = site.candidates[choice.candidate];
    if (winner.policy != "default") tuned.cap = parse_cap(winner.policy, "the policy");
    tuned.block = winner.block;
  }
  for (const Arm* arm : site.cases.front()) tuned.samples += arm->row.times.size();
  if (site.kernel_key.empty() && site.benchmark != "*") {
    note(tuning,
         fmt::format("The kernel of {0} has no name here, so it is filed under \"{0}\": give "
                     "it that Policy::name where it is launched.",
                     site.benchmark));
  }
  for (const std::string& kernel :
       split(site.kernel_key.empty() ? site.benchmark : site.kernel_key, "\n")) {
    tuned.kernel = kernel;
    tuning.choices.push_back(tuned);
  }
}

Choice race_at(const Site& site, const protocol::Spec& spec, std::size_t budget, const Step& step) {
  std::size_t spent = 0;
  return race(site.candidates.size(), budget,
              [&](const std::vector<std::size_t>& chosen, std::size_t rounds) {
                std::vector<std::size_t> before;
                before.reserve(chosen.size());
                for (const std::size_t each : chosen)
                  before.push_back(site.cases.front()[each]->row.times.size());
                const Step report = [&](double) {
                  step(static_cast<double>(spent) / static_cast<double>(budget));
                };
                for (const Arms& all : site.cases) {
                  Arms arms;
                  for (const std::size_t each : chosen) arms.push_back(all[each]);
                  // Each change of case sets its data up anew.
                  if (spent == 0 || site.cases.size() > 1) warm_up(arms, spec, report);
                  sample(arms, rounds, report);
                }
                spent += rounds * chosen.size();
                return site.costs(chosen, before);
              });
}

}  // namespace

protocol::Spec spec_for_tuning(protocol::Spec spec, bool numbers_only) {
  if (spec.policies.empty()) spec.policies = {"1", "2", "4", "8", "16", "32", "64", "128", "none"};
  std::erase_if(spec.policies, [&](const std::string& policy) {
    return !to_whole(policy) && (numbers_only || policy != "none");
  });
  if (spec.policies.empty())
    fail("--blocks-per-cu: there is no cap to try: give whole numbers or none");
  spec.policies.insert(spec.policies.begin(), "default");
  return spec;
}

void add_blocks(protocol::Experiment& experiment) {
  const std::vector<protocol::Variant> given = experiment.variants;
  for (protocol::Variant variant : given) {
    if (variant.block == 0) {
      for (const std::uint32_t block : {64, 1024})
        experiment.variants.push_back({variant.policy, block, variant.timing});
    } else if (variant.policy == "default" && variant.block == given.front().block) {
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
    if (experiments[i].variants.front().timing != "run")
      probe.warmup_iters = std::max<std::uint64_t>(spec.warmup_iters.value_or(2), 1);
    for (const Arms& alike : by_timing(pointers_to(more))) warm_up(alike, probe, step);
    std::ranges::move(more, std::back_inserter(arms));
  }

  Tuning tuning{target.context()};
  const std::vector<Site> sites = sites_of(pointers_to(arms));
  const double total = std::accumulate(
      sites.begin(), sites.end(), 0.0,
      [](double sum, const Site& site) { return sum + static_cast<double>(site.cases.size()); });
  double done = 0;
  for (const Site& site : sites) {
    if (!can_tune(tuning, site)) continue;
    const std::size_t count = site.candidates.size();
    const std::size_t wanted =
        budget.value_or(spec.repetitions ? *spec.repetitions * count : usual_budget(count));
    const auto weight = static_cast<double>(site.cases.size());
    const Step step = [&](double share) {
      progress(std::lerp(probing_share, 1.0, (done + share * weight) / total), site.benchmark);
    };
    try {
      record(tuning, site, race_at(site, spec, std::max(wanted, least_budget(count)), step));
    } catch (const Interrupted&) {
      tuning.was_interrupted = true;
      note(tuning, "Interrupted: only the choices that were finished are kept.");
      break;
    }
    done += weight;
  }
  note_problems(tuning, arms);
  return tuning;
}

Tuning tune(Results results) {
  Tuning tuning{results.context};
  for (const std::string& problem : results.problems)
    tuning.notes.push_back("Incomplete: " + problem + ".");
  std::vector<Arm> arms;
  arms.reserve(results.rows.size());
  for (Row& row : results.rows) arms.push_back({std::move(row)});
  for (const Site& site : sites_of(pointers_to(arms))) {
    if (!can_tune(tuning, site)) continue;
    std::vector<std::size_t> everyone(site.candidates.size());
    std::iota(everyone.begin(), everyone.end(), 0);
    const Costs recorded = site.costs(everyone, std::vector<std::size_t>(everyone.size()));
    if (recorded.front().size() < fewest_recorded_samples) {
      note(tuning,
           fmt::format(
               "{} has too few samples to confirm a gain: sweep with --repetitions {} or more.",
               site.benchmark, fewest_recorded_samples));
    } else {
      record(tuning, site, choose_from(recorded));
    }
  }
  note_problems(tuning, arms);
  return tuning;
}

}  // namespace gridfit::tools
