#include "tools/cli/workload.hpp"

#include "core/settings.hpp"
#include "tools/cli/device_options.hpp"
#include "tools/cli/output.hpp"
#include "tools/runner/application.hpp"
#include "tools/runner/bench_program.hpp"
#include "tools/support/text.hpp"
#include "tools/tune/tune.hpp"

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

std::string flag_for(const SpecKey& key) {
  std::string flag = "--" + std::string(key.name);
  std::ranges::replace(flag, '_', '-');
  return flag;
}

Options application_options() {
  return Options{
      {"--env", "NAME=VALUE...", "For an application: set this, with {cap} or {grid} filled in"},
      {"--metric", "REGEX", "For an application: take the figure from its output"},
      {"--higher-is-better", "", "The metric is a rate or a score"},
      {"--kernel", "REGEX", "For an application: move only the kernels that match"}};
}

Environment environment_for(Purpose purpose, const std::optional<Device>& device) {
  Environment environment;
  // Tuning compares with the program's own choice, which nothing from outside may then change.
  if (purpose == Purpose::tuning)
    environment = {{"GRIDFIT_MAX_BLOCKS_PER_CU", std::nullopt}, {"GRIDFIT_PROFILE", std::nullopt}};
  if (device) {
    const bool is_product =
        device->name != device->arch && product(device->name).cus == device->cus;
    environment["GRIDFIT_CPU_DEVICES"] =
        is_product ? device->name : fmt::format("{}:{}", device->arch, device->cus);
  }
  return environment;
}

Workload open_application(const Arguments& arguments, const SpecSource& source, Purpose purpose) {
  for (const SpecKey& key : spec_keys()) {
    const bool applies =
        key.name == "blocks_per_cu" || key.name == "repetitions" || key.name.ends_with("_iters");
    if (!applies && arguments.has(flag_for(key)))
      fail("{} is for benchmarks, and not for an application", flag_for(key));
  }
  if (arguments.has("--shard")) fail("--shard splits cases, and an application is one case");
  if (arguments.has("--bench")) fail("give --bench or a program after --, not both");
  Application::Options options{arguments.program,
                               arguments.all("--env"),
                               arguments.text("--metric"),
                               arguments.has("--higher-is-better"),
                               arguments.text("--kernel"),
                               timeout_of(arguments),
                               environment_for(purpose, given_device(arguments))};
  if (options.mentions("{grid}")) options.cus = chosen_device(arguments).device.cus;
  const Device device = given_device(arguments).value_or(Device());
  protocol::Spec spec = source.resolve(device.arch, device.cus);
  if (purpose == Purpose::tuning) spec = spec_for_tuning(spec, options.has_own_knob());
  auto application = std::make_unique<Application>(std::move(options));
  std::vector experiments{application->experiment(spec)};
  return {std::move(application), spec, std::move(experiments)};
}

Workload open_benchmarks(const Arguments& arguments, const SpecSource& source, Purpose purpose) {
  for (const Option& option : application_options()) {
    if (arguments.has(option.name()))
      fail("{} is for an application after --; --filter picks benchmarks", option.name());
  }
  const std::optional<Device> device = given_device(arguments);
  auto program =
      std::make_unique<BenchProgram>(arguments.text("--bench", default_bench_program()),
                                     timeout_of(arguments), environment_for(purpose, device));
  const protocol::Description& description = program->description();
  const protocol::DeviceInfo& first = description.devices.front();
  if (device && (device->arch != first.arch || device->cus != first.cus)) {
    fail(
        "benchmarks run on the first visible GPU, which is not {}: only the cpu platform can stand "
        "in for another",
        device->name);
  }
  protocol::Spec spec = source.resolve(first.arch, first.cus);
  if (purpose == Purpose::tuning) spec = spec_for_tuning(spec, false);
  std::vector<protocol::Experiment> experiments = protocol::expand(spec, description);
  for (protocol::Experiment& experiment : experiments) {
    const bool any_block =
        protocol::find_benchmark(description, experiment.subject.benchmark).any_block;
    if (purpose == Purpose::tuning && any_block) add_blocks(experiment);
  }
  return {std::move(program), spec, std::move(experiments)};
}

}  // namespace

Options spec_options() {
  Options options;
  for (const SpecKey& key : spec_keys()) {
    std::string names = flag_for(key);
    const bool is_plural = key.placeholder.ends_with("...") && names.ends_with('s');
    if (is_plural) names += "," + names.substr(0, names.size() - 1);
    options.push_back({names, std::string(key.placeholder), std::string(key.help)});
  }
  return options +
         Options{{"--axis", "NAME=VALUE,...", "The values of one of a benchmark's own axes"},
                 {"--timeout", "SECONDS", "A sample that takes longer fails (no limit)"}};
}

Options target_options() {
  return Options{{"--bench", "PROGRAM", "A program built on gridfit::bench (gridfit-bench)"}} +
         application_options() + device_options();
}

SpecSource read_spec(const Arguments& arguments, const std::string& path) {
  detail::settings();
  SpecSource source;
  if (!path.empty()) source.read_file(path);
  for (const std::string& warning : source.warnings()) warn(warning);
  for (const SpecKey& key : spec_keys()) {
    const std::string flag = flag_for(key);
    if (!arguments.has(flag)) continue;
    source.set_flag(
        std::string(key.name),
        key.placeholder.ends_with("...") ? arguments.all(flag) : std::vector{arguments.text(flag)},
        flag);
  }
  for (const std::string& axis : arguments.all("--axis")) {
    const std::size_t equals = axis.find('=');
    if (equals == std::string::npos)
      fail("--axis: '{}' is not allowed: give NAME=VALUE,..., such as rows=1,8", axis);
    source.set_flag("axes." + axis.substr(0, equals), {axis.substr(equals + 1)}, "--axis");
  }
  return source;
}

std::optional<Seconds> timeout_of(const Arguments& arguments) {
  if (!arguments.has("--timeout")) return std::nullopt;
  const std::string text = arguments.text("--timeout");
  const double seconds =
      to_number(text.substr(0, text.size() - (text.ends_with('s') ? 1 : 0))).value_or(0);
  if (!(seconds > 0 && seconds < 1e9))
    fail("--timeout: '{}' is not allowed: give a positive number of seconds", text);
  return Seconds(seconds);
}

Workload open_workload(const Arguments& arguments, const std::string& spec_path, Purpose purpose) {
  const SpecSource source = read_spec(arguments, spec_path);
  return (arguments.program.empty() ? open_benchmarks : open_application)(arguments, source,
                                                                          purpose);
}

}  // namespace gridfit::tools::cli
