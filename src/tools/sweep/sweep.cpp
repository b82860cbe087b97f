#include "tools/sweep/sweep.hpp"

#include "tools/runner/errors.hpp"
#include "tools/runner/sampling.hpp"
#include "tools/support/text.hpp"

#include <zlib.h>

namespace gridfit::tools {
namespace {

using protocol::Experiment;

/// Roughly in proportion to its time: a launch costs as much as moving a few MiB.
double weight_of(const Experiment& experiment) {
  return static_cast<double>(experiment.variants.size()) *
         (static_cast<double>(experiment.subject.size) + 0x1p22);
}

/// The same for every shard of one sweep.
std::string identify(const std::vector<Experiment>& experiments) {
  uLong sum = 0;
  for (const Experiment& experiment : experiments) {
    for (const protocol::Variant& variant : experiment.variants) {
      const std::string name = protocol::name_of(experiment.subject, variant);
      sum = crc32_z(sum, reinterpret_cast<const Bytef*>(name.data()), name.size());
    }
  }
  return fmt::format("{:08x}", sum);
}

void measure_each_timing(std::vector<Arm>& arms, const protocol::Spec& spec, const Step& step) {
  const auto clock = [] { return Seconds(std::chrono::steady_clock::now().time_since_epoch()); };
  const std::vector<Arms> groups = by_timing(pointers_to(arms));
  double done = 0;
  for (const Arms& group : groups) {
    measure(
        group, spec,
        [&](double share) { step((done + share) / static_cast<double>(groups.size())); }, clock);
    ++done;
  }
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::vector<std::string> parts = split(text, "/");
  if (parts.size() == 2) {
    const Shard shard{to_whole(parts[0]).value_or(UINT64_MAX), to_whole(parts[1]).value_or(0)};
    if (shard.index < shard.count && shard.count <= most_shards) return shard;
  }
  fail("--shard: '{}' is not allowed: give I/N, with I from 0 to N - 1 and N up to {}", text,
       most_shards);
}

Results sweep(Target& target, const std::vector<Experiment>& experiments,
              const protocol::Spec& spec, Shard shard, const Progress& progress) {
  double total = 0;
  for (std::size_t i = 0; i < experiments.size(); ++i)
    total += shard.has(i) ? weight_of(experiments[i]) : 0;

  Results results;
  double done = 0;
  bool interrupted = false;
  for (std::size_t i = shard.index; i < experiments.size() && !interrupted; i += shard.count) {
    const std::string name = protocol::name_of(experiments[i].subject);
    const double weight = weight_of(experiments[i]);
    const Step step = [&](double share) { progress((done + share * weight) / total, name); };
    std::vector<Arm> arms;
    try {
      step(0);
      arms = target.arms(experiments[i]);
      measure_each_timing(arms, spec, step);
    } catch (const Interrupted&) {
      interrupted = true;
      // An application's runs may each have taken minutes, so those that ended are kept.
      std::erase_if(arms, [](const Arm& arm) {
        return arm.row.labels.get("timing") != "run" || arm.row.times.empty();
      });
    }
    for (Arm& arm : arms) {
      arm.row.numbers.set("family_index", static_cast<double>(i));
      results.rows.push_back(std::move(arm.row));
    }
    done += weight;
  }

  results.context = target.context();
  if (shard.count > 1) {
    results.context.set("shard", fmt::format("{}/{}", shard.index, shard.count));
    results.context.set("sweep_id", identify(experiments));
  }
  if (interrupted) {
    results.context.set("partial", "true");
    results.problems.emplace_back("the sweep was interrupted, so these results are partial");
  }
  return results;
}

}  // namespace gridfit::tools
