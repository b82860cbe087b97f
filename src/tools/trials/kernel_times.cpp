#include "tools/trials/kernel_times.hpp"

#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gridfit::tools {
namespace {

constexpr std::size_t largest_sample = 65536;

TimedLaunch read_launch(const Record& record, const std::vector<protocol::GridPolicy>& candidates) {
  const auto policy = protocol::GridPolicy::named(record.text("policy"));
  const auto candidate = std::ranges::find(candidates, policy);
  if (candidate == candidates.end()) fail("'{}' is no cap of this run", policy.name());
  const std::string drawn = record.text("drawn");
  return {
      .candidate = static_cast<std::size_t>(candidate - candidates.begin()),
      .drawn = drawn == "per_launch" ? Drawn::per_launch
               : drawn == "per_run"  ? Drawn::per_run
                                     : Drawn::never,
      .changed_the_grid = record.whole("grid") != record.whole("own_grid"),
      .host_count = record.text("count") == "host",
      .size = record.whole("planned_items").value_or(0),
      .count = record.whole("n"),
      .trips = record.whole("trips").value_or(1),
      .turn = record.whole("turn").value_or(0),
      .ns = record.number("ns").value_or(0),
  };
}

}  // namespace

void KernelTimes::add(const KernelTimes& more) {
  launches += more.launches;
  ns += more.ns;
  sample.insert(sample.end(), more.sample.begin(), more.sample.end());
  if (sample.size() <= largest_sample) return;
  for (std::size_t i = 0; i < sample.size() / 2; ++i) {
    // From each pair, and not always its first, since launches often alternate.
    sample[i] = sample[2 * i + std::popcount(i) % 2];
    sample[i].weight *= 2;
  }
  sample.resize(sample.size() / 2);
}

void ProgramTimes::add(const KernelTimes& more) {
  const auto [place, is_new] =
      places_.try_emplace({more.kernel, more.device.arch, more.device.cus}, kernels_.size());
  if (is_new) kernels_.push_back({more.device, more.kernel});
  kernels_[place->second].add(more);
}

const KernelTimes* ProgramTimes::find(const DeviceKey& device, const std::string& kernel) const {
  const auto place = places_.find({kernel, device.arch, device.cus});
  return place == places_.end() ? nullptr : &kernels_[place->second];
}

ProgramTimes read_times(const std::string& folder,
                        const std::vector<protocol::GridPolicy>& candidates) {
  ProgramTimes times;
  std::vector<TimedLaunch> sample;
  const auto add_launch = [&](const Record& record) {
    sample.push_back(read_launch(record, candidates));
  };
  const auto add_kernel = [&](const Record& record) {
    KernelTimes kernel{device_key(record.text("platform"), record.text("arch"),
                                  static_cast<std::uint32_t>(record.whole("cus").value_or(0))),
                       record.text("kernel"), record.whole("timed_launches").value_or(0),
                       record.number("timed_ns").value_or(0), std::exchange(sample, {})};
    for (TimedLaunch& launch : kernel.sample)
      launch.weight =
          static_cast<double>(kernel.launches) / static_cast<double>(kernel.sample.size());
    times.add(kernel);
  };
  for (const std::string& path : json_files_in({folder})) {
    located(path, [&] {
      Input input(path);
      read_json(input, {{"kernels[].sample[]", add_launch}, {"kernels[]", add_kernel}});
    });
  }
  return times;
}

}  // namespace gridfit::tools
