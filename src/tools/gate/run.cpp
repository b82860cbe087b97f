#include "tools/gate/run.hpp"

#include "tools/runner/sampling.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <array>
#include <set>

namespace gridfit::tools {
namespace {

constexpr std::uint64_t usual_repetitions = 20;
constexpr std::uint32_t looks = 3;

/// Every name that either program knows.
protocol::Description combined(protocol::Description all, const protocol::Description& other) {
  for (const protocol::BenchmarkInfo& benchmark : other.benchmarks) {
    const auto same =
        std::ranges::find(all.benchmarks, benchmark.name, &protocol::BenchmarkInfo::name);
    if (same == all.benchmarks.end()) {
      all.benchmarks.push_back(benchmark);
      continue;
    }
    const auto add = [](std::vector<std::string>& names, const std::vector<std::string>& more) {
      for (const std::string& name : more) {
        if (std::ranges::count(names, name) == 0) names.push_back(name);
      }
    };
    add(same->data_types, benchmark.data_types);
    add(same->operations, benchmark.operations);
    same->axes.insert(benchmark.axes.begin(), benchmark.axes.end());
  }
  return all;
}

using Wanted = std::function<bool(const Row&)>;

class PairedSampler {
 public:
  PairedSampler(const Contenders& contenders, const PairedSweepOptions& options)
      : targets_{contenders[0].target, contenders[1].target}, options_(options) {
    std::map<std::string, std::size_t> places;
    for (const int side : {0, 1}) {
      for (const protocol::Experiment& experiment : contenders[side].experiments) {
        const std::string name = protocol::name_of(experiment.subject);
        if (places.try_emplace(name, cases_.size()).second) cases_.push_back({name});
        std::vector<Arm>& arms = cases_[places[name]].arms[side] = targets_[side]->arms(experiment);
        for (Arm& arm : arms) arm.row.case_index = places[name];
      }
      contexts_[side] = targets_[side]->context();
      contexts_[side].commit = contenders[side].commit;
      contexts_[side].looks = looks;
    }
    if (cases_.empty()) throw protocol::nothing_to_run(options.spec);
    // An application names its device only if it launches through gridfit, but both run here.
    for (const int side : {0, 1}) {
      if (contexts_[side].device.description().empty())
        contexts_[side].device = contexts_[1 - side].device;
    }
  }

  /// Adds `samples` to each row that `wanted` accepts. Where code and data land in memory can shift
  /// every sample of a process, and the test needs independent ones, so each has its own process.
  void add_samples(std::uint64_t samples, const Wanted& wanted, const Progress& progress) {
    const auto total = static_cast<double>(samples * cases_.size());
    double done = 0;
    for (std::uint64_t round = 0; round < samples; ++round) {
      for (PairedCase& each : cases_) {
        const Step step = [&](double) { progress(done / total, each.name); };
        // Who goes first alternates, which cancels steady drift.
        for (const std::size_t side : {round % 2, 1 - round % 2})
          sample_once(each, side, wanted, step);
        ++done;
      }
      for (Target* target : targets_) target->stop();
    }
  }

  PairedSweep judged() const {
    PairedSweep sweep{{results_of(0), results_of(1)}};
    const auto& [base, head] = sweep.sides;
    sweep.verdict = options_.counts_only ? compare_counts(base, head, options_.gate)
                                         : compare_times(base, head, options_.gate);
    return sweep;
  }

 private:
  struct PairedCase {
    std::string name;
    std::array<std::vector<Arm>, 2> arms;
  };

  void sample_once(PairedCase& each, std::size_t side, const Wanted& wanted, const Step& step) {
    Arms chosen = pointers_to(each.arms[side]);
    std::erase_if(chosen, [&](const Arm* arm) { return !wanted(arm->row); });
    for (const Arms& arms : by_timing(chosen)) {
      warm_up(arms, options_.spec, step);
      sample(arms, 1, step);
      for (const Arm* arm : arms) options_.keep[side](contexts_[side], arm->row);
      // Time per launch depends on the batch, so both sides use the same.
      for (Arm& other : each.arms[1 - side]) {
        if (other.row.variant.timing == arms.front()->row.variant.timing)
          other.launches = arms.front()->launches;
      }
    }
    targets_[side]->close_case();  // The other side may need its memory.
  }

  Results results_of(int side) const {
    Results results{{contexts_[side]}};
    for (const PairedCase& each : cases_) {
      for (const Arm& arm : each.arms[side]) results.rows.push_back(arm.row);
    }
    return results;
  }

  std::array<Target*, 2> targets_;
  std::array<RunContext, 2> contexts_;
  const PairedSweepOptions& options_;
  std::vector<PairedCase> cases_;
};

}  // namespace

Contenders benchmark_contenders(BenchProgram& base, BenchProgram& head,
                                const protocol::Spec& spec) {
  protocol::check_names(spec, combined(base.description(), head.description()));
  return {{{&base, protocol::expand_known(spec, base.description())},
           {&head, protocol::expand_known(spec, head.description())}}};
}

PairedSweep run_both(const Contenders& contenders, const PairedSweepOptions& options) {
  PairedSampler sampler(contenders, options);
  sampler.judged();  // Refuses different devices before any long work.
  std::uint64_t samples =
      options.counts_only ? 1 : options.spec.repetitions.value_or(usual_repetitions);
  sampler.add_samples(samples, [](const Row&) { return true; }, options.progress);

  for (std::uint32_t look = 1; look < looks; ++look, samples *= 2) {
    std::set<std::string> undecided;
    const Verdict so_far = sampler.judged().verdict;
    for (const Judgement& row : so_far.rows) {
      if (row.repetitions_needed > 0) undecided.insert(row.name);
    }
    if (undecided.empty()) break;
    const std::string doing =
        fmt::format("more samples of {}", counted(undecided.size(), "undecided row"));
    sampler.add_samples(
        samples, [&](const Row& row) { return undecided.contains(row.name); },
        [&](double share, std::string_view) { options.progress(share, doing); });
  }
  return sampler.judged();
}

}  // namespace gridfit::tools
