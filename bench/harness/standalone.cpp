#include "modes.hpp"
#include "protocol/cases.hpp"
#include "registry.hpp"
#include "sampler.hpp"

#include <benchmark/benchmark.h>

#include <iostream>

namespace gridfit::bench {
namespace {

void expect_ok(const protocol::Reply& reply) {
  if (reply.status != protocol::Status::ok) throw Error(reply.message);
}

void run_row(benchmark::State& state, const protocol::Case& subject,
             const protocol::Variant& variant) {
  const std::uint64_t launches =
      variant.timing == protocol::Timing::batched ? Timer::launches_per_hold : 1;
  const protocol::Reply outcome = run_case(subject, [&](const Setup& setup) {
    Sampler sampler(subject, setup);
    expect_ok(sampler.prepare(variant));
    protocol::Reply reply;
    while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(launches))) {
      reply = sampler.sample(variant, launches);
      state.SetIterationTime(reply.ns * 1e-9 * static_cast<double>(launches));
    }
    reply.facts.for_each_number(
        [&](std::string_view key, double number) { state.counters[std::string(key)] = number; });
  });
  if (outcome.status != protocol::Status::ok) state.SkipWithError(outcome.message.c_str());
}

void add_context(const protocol::Description& program) {
  const protocol::DeviceInfo& device = program.devices.front();
  benchmark::AddCustomContext("platform", program.platform);
  benchmark::AddCustomContext("device", device.name);
  benchmark::AddCustomContext("arch", device.arch);
  benchmark::AddCustomContext("cus", std::to_string(device.cus));
  benchmark::AddCustomContext("runtime_version", program.runtime_version);
  if (program.platform == "cpu") benchmark::AddCustomContext("note", protocol::cpu_note);
}

}  // namespace

int run_standalone(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const protocol::Description program = describe();
  if (!program.error.empty()) {
    std::cerr << argv[0] << ": " << program.error << '\n';
    return 1;
  }
  add_context(program);
  for (const protocol::Experiment& experiment : protocol::expand({}, program)) {
    for (const protocol::Variant& variant : experiment.variants) {
      auto* const row =
          benchmark::RegisterBenchmark(protocol::name_of(experiment.subject, variant).c_str(),
                                       run_row, experiment.subject, variant);
      row->UseManualTime()->Unit(benchmark::kMicrosecond);
      // Left to itself, the library would flush the cache until microseconds add up to 0.5 s.
      if (variant.timing != protocol::Timing::batched) row->Iterations(10);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}

}  // namespace gridfit::bench
