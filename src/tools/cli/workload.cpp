#include "tools/cli/workload.hpp"

#include <gridfit/core/settings.hpp>

#include "tools/cli/output.hpp"
#include "tools/runner/command_line.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/tune.hpp"

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

Usage usage_of(const SpecKey& key) {
  std::string names = "--" + std::string(key.name);
  std::ranges::replace(names, '_', '-');
  const bool is_plural = key.placeholder.ends_with("...") && names.ends_with('s');
  if (is_plural) names += "," + names.substr(0, names.size() - 1);
  return {names, std::string(key.placeholder), std::string(key.help)};
}

Seconds parse_timeout(std::string_view text, std::string_view flag) {
  const double seconds =
      to_number(text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0))).value_or(0);
  if (seconds > 0 && seconds < 1e9) return Seconds(seconds);
  fail("{}: '{}' is not allowed: give a positive number of seconds", flag, text);
}

Environment environment_for(Purpose purpose, const std::optional<Device>& device) {
  Environment environment;
  // Tuning compares with the program's own choice, which nothing from outside may then change.
  if (purpose == Purpose::tuning)
    environment = {{"GRIDFIT_MAX_BLOCKS_PER_CU", std::nullopt}, {"GRIDFIT_PROFILE", std::nullopt}};
  if (device) {
    const Product* const named = find_product(device->name);
    const bool is_product = named != nullptr && named->cus == device->cus;
    environment["GRIDFIT_CPU_DEVICES"] =
        is_product ? std::string(named->name) : fmt::format("{}:{}", device->arch, device->cus);
  }
  return environment;
}

}  // namespace

void SpecFlags::declare(const Flags& flags) {
  for (const SpecKey& key : spec_keys()) {
    const bool suits_applications =
        key.name == "blocks_per_cu" || key.name == "repetitions" || key.name.ends_with("_iters");
    (suits_applications ? flags : flags.noted_in(only_for_benchmarks))
        .add_callback(usage_of(key),
                      [this, &key](const Flags::Texts& texts, const std::string& flag) {
                        source.set_flag(std::string(key.name), texts, flag);
                      });
  }
  const auto set_axes = [this](const Flags::Texts& axes, const std::string& flag) {
    for (const std::string& axis : axes) {
      const std::size_t equals = axis.find('=');
      if (equals == std::string::npos)
        fail("{}: '{}' is not allowed: give NAME=VALUE,..., such as rows=1,8", flag, axis);
      source.set_flag("axes." + axis.substr(0, equals), {axis.substr(equals + 1)}, flag);
    }
  };
  flags.add_callback({"--axis", "NAME=VALUE,...", "The values of one of a benchmark's own axes"},
                     set_axes);
  flags.add({"--timeout", "SECONDS", "A sample that takes longer fails (no limit)"}, timeout,
            parse_timeout);
}

SpecSource SpecFlags::over_file(const std::string& path) const {
  check_settings();
  SpecSource both = source;
  if (!path.empty()) both.read_file(path);
  for (const std::string& warning : both.warnings()) warn(warning);
  return both;
}

void AnswerFlags::declare(const Flags& flags) {
  flags.add({"--verify", "REGEX", "For an application: what matches must be the same in every run"},
            options.pattern);
  flags.add({"--verify-file", "PATH...", "For an application: so must this file, which it writes"},
            options.files);
  flags.add({"--tolerance", "SHARE", "How far their numbers may differ, such as 1e-6 (not at all)"},
            options.tolerance, parse_tolerance);
}

std::shared_ptr<AnswerCheck> AnswerFlags::check() const {
  if (options.checks_anything()) return std::make_shared<AnswerCheck>(options);
  if (options.tolerance) fail("--tolerance needs --verify or --verify-file");
  return nullptr;
}

void WorkloadFlags::declare(const Flags& flags) {
  flags.add({"--bench", "PROGRAM", "A program built on gridfit::bench (gridfit-bench)"}, bench_);
  declare_settings(flags);
}

void WorkloadFlags::declare_settings(const Flags& flags) {
  spec_.declare(flags);
  const Flags own = flags.noted_in(only_for_applications_);
  own.add(
      {"--env", "NAME=VALUE...", "For an application: set this, with {cap} or {grid} filled in"},
      application_.variables);
  own.add({"--metric", "REGEX", "For an application: take the figure from its output"},
          application_.metric);
  own.add_switch("--higher-is-better", "The metric is a rate or a score",
                 application_.higher_is_better);
  own.add({"--kernel", "REGEX", "For an application: move only the kernels that match"},
          application_.kernels);
  answers_.declare(own);
  device_.declare(flags);
}

Workload WorkloadFlags::open(const std::string& spec_path, Purpose purpose) const {
  const SpecSource source = spec_.over_file(spec_path);
  if (application_.command.empty()) return open_benchmarks(source, purpose);
  Application::Options options = application_;
  options.answers = answers_.check();
  return open_application(std::move(options), source, purpose);
}

std::array<Workload, 2> WorkloadFlags::open_sides(const std::string& spec_path,
                                                  const std::string& base, const std::string& head,
                                                  bool are_applications) const {
  const SpecSource source = spec_.over_file(spec_path);
  const auto answers = are_applications ? answers_.check() : nullptr;
  const auto open_side = [&](const std::string& program, const char* name) -> Workload {
    if (are_applications) {
      Application::Options options = application_;
      options.command = split_command(program);
      options.name = name;
      options.answers = answers;
      return open_application(std::move(options), source, Purpose::gating);
    }
    std::unique_ptr<BenchProgram> bench = start_benchmarks(program, Purpose::gating);
    const RunDevice device = bench->context().device;
    return {std::move(bench), source.resolve(device.arch, device.cus)};
  };
  return {open_side(base, "the base"), open_side(head, "the head")};
}

Workload WorkloadFlags::open_application(Application::Options options, const SpecSource& source,
                                         Purpose purpose) const {
  if (!spec_.only_for_benchmarks.empty())
    fail("{} is for benchmarks, and not for an application", spec_.only_for_benchmarks.front());
  if (bench_) fail("give --bench or a program after --, not both");
  options.timeout = spec_.timeout;
  options.environment = environment_for(purpose, device_.given());
  if (options.mentions("{grid}")) options.cus = device_.given_or_current().device.cus;
  const Device device = device_.given().value_or(Device());
  protocol::Spec spec = source.resolve(device.arch, device.cus);
  const bool tries_learning =
      spec.policies.empty() ||
      std::ranges::count(spec.policies, GridPolicy(GridPolicy::Kind::learned)) > 0;
  if (purpose == Purpose::tuning) spec = spec_for_tuning(spec, options.has_own_knob());
  if (purpose == Purpose::gating && spec.policies.empty())
    spec.policies = {GridPolicy::Kind::by_default};
  auto application = std::make_unique<Application>(std::move(options));
  std::vector experiments{application->experiment(spec, purpose != Purpose::gating)};
  // No variable can ask for it, so it is among the caps that are drawn and not among the variants.
  if (purpose == Purpose::tuning && tries_learning)
    spec.policies.emplace_back(GridPolicy::Kind::learned);
  return {std::move(application), spec, std::move(experiments)};
}

std::unique_ptr<BenchProgram> WorkloadFlags::start_benchmarks(const std::string& path,
                                                              Purpose purpose) const {
  if (!only_for_applications_.empty())
    fail("{} is for an application {}; --filter picks benchmarks", only_for_applications_.front(),
         purpose == Purpose::gating ? "with --application" : "after --");
  const std::optional<Device> device = device_.given();
  auto program =
      std::make_unique<BenchProgram>(path, spec_.timeout, environment_for(purpose, device));
  const protocol::DeviceInfo& first = program->description().devices.front();
  if (device && (device->arch != first.arch || device->cus != first.cus)) {
    fail(
        "benchmarks run on the first visible GPU, which is not {}: only the cpu platform can stand "
        "in for another",
        device->name);
  }
  return program;
}

Workload WorkloadFlags::open_benchmarks(const SpecSource& source, Purpose purpose) const {
  auto program = start_benchmarks(bench_.value_or(default_bench_program()), purpose);
  const protocol::Description& description = program->description();
  const protocol::DeviceInfo& first = description.devices.front();
  protocol::Spec spec = source.resolve(first.arch, first.cus);
  if (purpose == Purpose::tuning) spec = spec_for_tuning(spec, false);
  std::vector<protocol::Experiment> experiments = protocol::expand(spec, description);
  for (protocol::Experiment& experiment : experiments) {
    if (purpose == Purpose::tuning && experiment.any_block) add_blocks(experiment);
  }
  return {std::move(program), spec, std::move(experiments)};
}

}  // namespace gridfit::tools::cli
