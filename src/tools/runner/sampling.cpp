#include "tools/runner/sampling.hpp"

#include <gridfit/detail/arithmetic.hpp>

#include "tools/results/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace gridfit::tools {
namespace {

constexpr std::uint64_t usual_samples = 10;
constexpr std::uint64_t most_samples = 1000;
constexpr Seconds patience_per_arm(1);
// Events resolve about 1 us, so a batch of a millisecond is timed to a part in a thousand.
constexpr double batch_ns = 1e6;
constexpr double largest_batch = 1024;

Timing timing_of(const Arms& arms) { return arms.front()->row.variant.timing; }

/// A GPU's samples are quick enough to go on until they settle. A CPU's or a program's are not.
bool is_gpu_timing(Timing timing) { return timing == Timing::cold || timing == Timing::batched; }

std::uint64_t warm_up_count(const protocol::Spec& spec, Timing timing) {
  return spec.warmup_iters.value_or(is_gpu_timing(timing) ? 5 : timing == Timing::run ? 0 : 1);
}

std::optional<std::uint64_t> fixed_sample_count(const protocol::Spec& spec, Timing timing) {
  if (spec.repetitions) return spec.repetitions;
  if (!spec.test_iters) return is_gpu_timing(timing) ? std::nullopt : std::optional(usual_samples);
  return timing == Timing::batched ? std::min(*spec.test_iters, usual_samples) : spec.test_iters;
}

protocol::Reply run(Arm& arm, std::uint64_t launches) {
  protocol::Reply reply = arm.run(launches);
  if (reply.status != Status::ok) {
    arm.row.mark(reply.status, reply.message);
    arm.row.times.clear();
    arm.row.metrics.clear();
  }
  arm.row.facts.update(reply.facts);
  return reply;
}

void add_sample(Arm& arm) {
  const protocol::Reply reply = run(arm, arm.launches);
  if (!arm.is_ok()) return;
  arm.row.times.push_back(reply.ns);
  arm.row.launches_per_sample = arm.launches;
  if (reply.metric) arm.row.metrics.push_back(*reply.metric);
}

/// Each order is followed by its reverse, which cancels steady drift, and then the order turns.
Arms order_of_round(Arms arms, std::size_t round) {
  std::rotate(arms.begin(), arms.begin() + static_cast<std::ptrdiff_t>(round / 2 % arms.size()),
              arms.end());
  if (round % 2 == 1) std::reverse(arms.begin(), arms.end());
  return arms;
}

std::size_t rounds_taken(const Arms& arms) {
  std::size_t most = 0;
  for (const Arm* arm : arms) most = std::max(most, arm->row.times.size());
  return most;
}

void sample_until_settled(const Arms& arms, const Step& step,
                          const std::function<Seconds()>& clock) {
  const Seconds start = clock();
  const auto spent = [&] { return (clock() - start) / (patience_per_arm * arms.size()); };
  const auto is_done = [](const Arm* arm) {
    return !arm->is_ok() || has_settled(arm->row.figures());
  };
  do {
    sample(arms, usual_samples, [&](double) { step(std::min(spent(), 1.0)); });
  } while (!std::ranges::all_of(arms, is_done) && rounds_taken(arms) < most_samples && spent() < 1);
  for (Arm* arm : arms) arm->row.is_unsettled = !is_done(arm);
}

}  // namespace

Arms pointers_to(std::span<Arm> arms) {
  Arms pointers;
  for (Arm& arm : arms) pointers.push_back(&arm);
  return pointers;
}

std::vector<Arms> by_timing(const Arms& arms) {
  std::map<Timing, Arms> groups;
  for (Arm* arm : arms) groups[arm->row.variant.timing].push_back(arm);
  std::vector<Arms> result;
  result.reserve(groups.size());
  for (auto& group : groups) result.push_back(std::move(group.second));
  return result;
}

void warm_up(const Arms& arms, const protocol::Spec& spec, const Step& step) {
  const Timing timing = timing_of(arms);
  const bool sizes_batch = timing == Timing::batched && !spec.test_iters;
  const std::uint64_t rounds =
      std::max<std::uint64_t>(warm_up_count(spec, timing), sizes_batch ? 1 : 0);
  double slowest = 0;
  for (std::uint64_t round = 0, done = 0; round < rounds; ++round) {
    slowest = 0;
    for (Arm* arm : arms) {
      if (arm->is_ok()) slowest = std::max(slowest, run(*arm, 1).ns);
      step(static_cast<double>(++done) / static_cast<double>(rounds * arms.size()));
    }
  }
  std::uint64_t launches = 1;
  if (sizes_batch) {
    launches = static_cast<std::uint64_t>(std::min(std::ceil(batch_ns / slowest), largest_batch));
  } else if (spec.test_iters && timing != Timing::run) {
    launches = detail::divide_up(*spec.test_iters, fixed_sample_count(spec, timing).value_or(1));
  }
  for (Arm* arm : arms) {
    if (arm->launches == 0) arm->launches = launches;
  }
}

void sample(const Arms& arms, std::uint64_t rounds, const Step& step) {
  const std::size_t first = rounds_taken(arms);
  for (std::uint64_t round = 0, done = 0; round < rounds; ++round) {
    for (Arm* arm : order_of_round(arms, first + round)) {
      if (arm->is_ok()) add_sample(*arm);
      step(static_cast<double>(++done) / static_cast<double>(rounds * arms.size()));
    }
  }
}

bool has_settled(const std::vector<double>& figures) {
  const Interval middle = median_interval(figures);
  return middle.low >= 0.99 * middle.estimate && middle.high <= 1.01 * middle.estimate;
}

void measure(const Arms& arms, const protocol::Spec& spec, const Step& step,
             const std::function<Seconds()>& clock) {
  const Timing timing = timing_of(arms);
  const std::optional<std::uint64_t> samples = fixed_sample_count(spec, timing);
  const auto untimed = static_cast<double>(warm_up_count(spec, timing));
  const auto timed = static_cast<double>(spec.test_iters.value_or(samples.value_or(100)));
  const double warming = untimed / (untimed + timed);
  warm_up(arms, spec, [&](double share) { step(share * warming); });
  const Step timed_step = [&](double share) { step(std::lerp(warming, 1.0, share)); };
  if (samples) {
    sample(arms, *samples, timed_step);
  } else {
    sample_until_settled(arms, timed_step, clock);
  }
}

}  // namespace gridfit::tools
