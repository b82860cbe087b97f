#include "sampler.hpp"

#include "protocol/cases.hpp"

#include <tuple>

namespace gridfit::bench {
namespace {

void synchronize() { check(hipDeviceSynchronize(), "running the benchmark"); }

void add_counts(std::map<std::string, double>& numbers, const Launch& launch, std::uint64_t n) {
  if (launch.work.kind == Work::Kind::exact) n = launch.work.items;
  numbers["grid"] = static_cast<double>(launch.grid.total());
  numbers["block"] = static_cast<double>(launch.block.total());
  numbers["max_blocks_per_cu"] = launch.max_blocks_per_cu;
  numbers["idle_blocks"] = static_cast<double>(launch.idle_blocks(n));
  numbers["trips"] = static_cast<double>(launch.trips(n));
  numbers["waves_per_cu"] = launch.waves_per_cu();
  if (launch.cap_source == CapSource::environment || launch.cap_source == CapSource::profile)
    numbers["steered"] = 1;
  // What a profile is keyed by, which for a benchmark with a count of its own is not its size.
  numbers["planned_items"] = static_cast<double>(launch.work.items);
}

/// Whether a launch waits for the device is slow to find out, so it is kept for the other sizes and
/// caps of the same benchmark.
std::shared_ptr<bool> waits_for_device(const protocol::Case& subject,
                                       const protocol::Variant& variant, const Setup& setup) {
  const bool is_peer = variant.policy == "peer";
  if (is_peer && setup.peer_copies_count_back && !subject.host_count)
    return std::make_shared<bool>(true);
  static std::map<std::tuple<std::string, bool, std::string>, std::shared_ptr<bool>> found;
  const std::string launcher = is_peer || variant.policy == "memcpy" ? variant.policy : "own";
  return found
      .try_emplace({subject.benchmark, subject.host_count, launcher}, std::make_shared<bool>(false))
      .first->second;
}

}  // namespace

Sampler::Sampler(const protocol::Case& subject, const Setup& setup)
    : subject_(subject),
      setup_(setup),
      stream_(setup.stream != nullptr ? setup.stream : static_cast<hipStream_t>(own_stream_)),
      device_count_(std::vector{setup.n}),
      timeline_(stream_) {}

std::function<Launch()> Sampler::copy_launcher() {
  const auto from = std::make_shared<DeviceArray<char>>(subject_.size);
  const auto to = std::make_shared<DeviceArray<char>>(subject_.size);
  check(hipMemset(from->data(), 1, from->size()), "filling an array");
  return [from, to, stream = stream_] {
    check(hipMemcpyAsync(to->data(), from->data(), to->size(), hipMemcpyDeviceToDevice, stream),
          "copying on the device");
    return Launch();
  };
}

std::function<Launch()> Sampler::launcher(const protocol::Variant& variant) {
  Trial trial{
      subject_.host_count ? Count(setup_.n) : on_device(device_count_.data(), subject_.capacity),
      {},
      stream_};
  if (variant.block != 0) trial.policy.block = variant.block;
  trial.policy.any_block = setup_.any_block;
  trial.policy.pinned = variant.policy != "default";

  if (variant.policy == "memcpy") return copy_launcher();
  if (variant.policy == "peer") {
    if (!setup_.peer) Case::skip("this build has no peer library for the benchmark");
    return [this, trial] {
      setup_.peer(trial);
      return Launch();
    };
  }
  if (variant.policy == "learned") {
    return [this, trial, learned = std::make_shared<LearnedCount>(trial.count)] {
      return setup_.launch({learned->next(trial.stream), trial.policy, trial.stream});
    };
  }
  if (variant.policy == "exact") {
    // The kernel still loads its count, so that idle blocks are the only difference.
    trial.count = trial.count.expect(setup_.n);
  } else if (variant.policy != "default") {
    trial.policy.cap = parse_cap(variant.policy, "the policy");
  }
  return [this, trial] { return setup_.launch(trial); };
}

protocol::Reply Sampler::prepare(const protocol::Variant& variant) {
  const Timer timer(variant.timing == "cold", waits_for_device(subject_, variant, setup_));
  Prepared prepared{launcher(variant), timer, setup_.bytes};
  const bool verifies = setup_.count_wrong && variant.policy != "memcpy";
  if (variant.policy == "memcpy")
    prepared.numbers = {{"bytes", 2.0 * static_cast<double>(subject_.size)}};
  prepared.numbers["n"] = static_cast<double>(setup_.n);
  prepared.numbers["capacity"] =
      static_cast<double>(subject_.host_count ? setup_.n : subject_.capacity);

  // A learned grid differs once the first launch has reported, so both grids are checked.
  for (int round = 0; round < (variant.policy == "learned" ? 2 : 1); ++round) {
    if (verifies && setup_.reset) setup_.reset();
    synchronize();
    const std::uint64_t dropped_before = launches_that_dropped_work();
    prepared.launch();
    synchronize();
    if (launches_that_dropped_work() > dropped_before) {
      return {
          "failed", std::string("its kernel ") + protocol::drops_work, 0, "", {{"drops_work", 1}}};
    }
    if (const std::uint64_t wrong = verifies ? setup_.count_wrong() : 0) {
      return {"failed",
              "the output is wrong in " + std::to_string(wrong) + " places",
              0,
              "",
              {{"wrong", static_cast<double>(wrong)}}};
    }
  }
  if (verifies) prepared.numbers["wrong"] = 0;
  prepared_.insert_or_assign(protocol::name_of(subject_, variant), std::move(prepared));
  return {};
}

protocol::Reply Sampler::sample(const protocol::Variant& variant, std::uint64_t launches) {
  const auto found = prepared_.find(protocol::name_of(subject_, variant));
  if (found == prepared_.end() || launches == 0) throw Error("the sample was not prepared");
  Prepared& prepared = found->second;
  Launch last;
  protocol::Reply reply;
  reply.ns = prepared.timer.ns_per_launch(timeline_, launches, [&] { last = prepared.launch(); });
  reply.kernel_key = last.kernel;
  reply.numbers = prepared.numbers;
  if (!last.empty()) add_counts(reply.numbers, last, setup_.n);
  if (prepared.timer.includes_host_gaps()) reply.numbers["includes_host_gaps"] = 1;
  return reply;
}

}  // namespace gridfit::bench
