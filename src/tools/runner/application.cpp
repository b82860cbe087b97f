#include "tools/runner/application.hpp"

#include <gridfit/core/policy.hpp>

#include "core/settings.hpp"
#include "tools/runner/errors.hpp"
#include "tools/support/output.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace gridfit::tools {

bool Application::Options::mentions(std::string_view placeholder) const {
  const auto holds = [&](const std::string& text) {
    return text.find(placeholder) != std::string::npos;
  };
  return std::ranges::any_of(variables, holds) || std::ranges::any_of(command, holds);
}

Application::Application(Options options) : options_(std::move(options)) {
  for (const std::string& variable : options_.variables) {
    const std::size_t equals = variable.find('=');
    if (equals == 0 || equals == std::string::npos) {
      fail("--env: '{}' is not allowed: give NAME=VALUE, such as 'TEAMS_PER_CU={{cap}}'", variable);
    }
  }
  if (!options_.metric.empty()) metric_.emplace(options_.metric);
  if (options_.higher_is_better && !metric_) fail("--higher-is-better needs --metric");
  detail::name_filter(options_.kernels, "--kernel");
  context_.set("executable", fmt::format("{}", fmt::join(options_.command, " ")));
}

protocol::Experiment Application::experiment(const protocol::Spec& spec) const {
  protocol::Experiment experiment;
  experiment.subject.benchmark = "application";
  for (const std::string& policy :
       spec.policies.empty() ? std::vector<std::string>{"32", "8"} : spec.policies) {
    const bool is_number = to_whole(policy).has_value();
    if (policy == "none" && options_.has_own_knob()) {
      fail("--blocks-per-cu: '{}' has no number for {{cap}} or {{grid}}: give whole numbers",
           policy);
    }
    const auto changes = [&](const std::string& argument) {
      return filled_in(argument, policy) != argument;
    };
    if (policy == "default" && std::ranges::any_of(options_.command, changes)) {
      fail(
          "an argument holds {{cap}} or {{grid}}, so the program has no default to compare with: "
          "sweep numbers, or use --env");
    }
    if (!is_number && policy != "none" && policy != "default") {
      fail(
          "--blocks-per-cu: '{}' cannot be set from outside a program: give numbers, none or "
          "default",
          policy);
    }
    experiment.variants.push_back({policy, 0, "run"});
  }
  return experiment;
}

std::string Application::filled_in(std::string text, const std::string& policy) const {
  const auto replace = [&text](std::string_view placeholder, const std::string& value) {
    for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos;) {
      text.replace(at, placeholder.size(), value);
    }
  };
  replace("{cap}", policy);
  replace("{grid}", std::to_string(to_whole(policy).value_or(0) * options_.cus));
  return text;
}

protocol::Reply Application::run(const std::string& policy, Environment environment) const {
  environment["GRIDFIT_MAX_BLOCKS_PER_CU"] =
      policy == "default" ? std::nullopt : std::optional(policy);
  if (!options_.kernels.empty()) environment["GRIDFIT_KERNELS"] = options_.kernels;
  for (const std::string& variable : options_.variables) {
    const std::size_t equals = variable.find('=');
    const std::string value = variable.substr(equals + 1);
    // The default is what the program does when its own setting is left alone.
    if (policy != "default" || filled_in(value, policy) == value)
      environment[variable.substr(0, equals)] = filled_in(value, policy);
  }
  environment.insert(options_.environment.begin(), options_.environment.end());
  std::vector<std::string> command = options_.command;
  for (std::string& argument : command) argument = filled_in(argument, policy);

  Process process(command, environment);
  process.close_input();
  process.allow(options_.timeout);
  OutputTail tail;
  std::optional<MetricSearch> search;
  if (metric_) search.emplace(*metric_);
  for (std::string lines; !(lines = process.read_lines()).empty();) {
    tail.add(lines);
    if (search) search->add(std::move(lines));
  }
  if (!process.succeeded()) return {"failed", "the program " + process.ending() + tail.quoted()};

  protocol::Reply reply;
  reply.ns = process.wall_time().count() * 1e9;
  if (!search) return reply;
  const std::optional<std::string> figure = search->figure();
  if (!figure) return {"failed", "no line of the output matches --metric" + tail.quoted()};
  const double metric = to_number(*figure).value_or(NAN);
  if (!std::isfinite(metric) || metric <= 0) {
    const bool has_comma = figure->find(',') != std::string::npos;
    return {"failed",
            fmt::format("--metric matched '{}', which is not a positive number: {}",
                        shortened(*figure, 60),
                        has_comma ? "print it without a comma, or, if that comma is no part "
                                    "of it, put the comma in the pattern"
                                  : "put parentheses around the figure")};
  }
  reply.numbers["metric"] = metric;
  return reply;
}

void Application::probe(Row& row, const std::string& policy) {
  const TemporaryFolder logs;
  const protocol::Reply reply =
      run(policy, {{"GRIDFIT_LOG", logs.path() + "/%p.json"}, {"GRIDFIT_LOG_FORMAT", "json"}});
  if (reply.status != "ok") {
    row.status = Status::failed;
    row.message = reply.message;
    return;
  }
  const auto is_whole_log = [](const auto& file) { return file.path().extension() == ".json"; };
  const bool left_a_log =
      std::ranges::any_of(std::filesystem::directory_iterator(logs.path()), is_whole_log);
  const Results log = left_a_log ? read_results({logs.path()}) : Results();
  std::vector<std::string> moved;
  KernelCounts all;
  for (const Row& logged : log.rows) {
    const KernelCounts& kernel = row.kernels.emplace_back(logged.kernels.front());
    all.add(kernel);
    if (kernel.capped_by_environment) moved.push_back(kernel.kernel);
    if (kernel.drops_work.value_or(false) && row.status == Status::ok) {
      row.status = Status::failed;
      row.message = fmt::format("{} {}", kernel.shown_name(), protocol::drops_work);
      row.numbers.set("drops_work", 1);
    }
  }
  if (all.capped_by_profile) row.numbers.set("steered", 1);
  if (!log.rows.empty()) {
    row.numbers.set("launches", static_cast<double>(all.launches));
    row.numbers.set("blocks", static_cast<double>(all.blocks));
  }
  if (all.launches > 0 && all.unwatched == 0)
    row.numbers.set("idle_blocks", static_cast<double>(all.idle_blocks));
  for (const char* key : {"platform", "device", "arch", "cus"}) {
    if (const std::string* value = log.context.find(key)) context_.set(key, *value);
  }
  if (!moved.empty()) {
    row.labels.set("kernel_key",
                   options_.kernels.empty() ? "*" : fmt::format("{}", fmt::join(moved, "\n")));
  } else if (policy != "default" && !options_.has_own_knob() && row.status == Status::ok) {
    const std::string cause =
        log.rows.empty()
            ? "it left no launch log. If it launches through gridfit and ends in _exit "
              "or exec, call gridfit::write_log() first. If it does not, link gridfit, "
              "or reach the program's own setting with --env 'NAME={cap}'"
        : options_.kernels.empty()
            ? "each of its launches is pinned, cooperative or covers its work"
            : "no kernel that can be capped matches --kernel '" + options_.kernels + "'";
    throw Inconclusive(
        fmt::format("no launch of {} obeyed the cap: {}", options_.command.front(), cause));
  }
}

std::vector<Arm> Application::arms(const protocol::Experiment& experiment) {
  std::vector<Arm> arms;
  for (const protocol::Variant& variant : experiment.variants) {
    Arm& arm = arms.emplace_back();
    arm.row.name = protocol::name_of(experiment.subject, variant);
    arm.row.labels.set("kernel", "*");
    arm.row.labels.set("policy", variant.policy);
    arm.row.labels.set("timing", variant.timing);
    if (metric_) arm.row.labels.set("better", options_.higher_is_better ? "higher" : "lower");
    arm.run = [this, policy = variant.policy](std::uint64_t) { return run(policy, {}); };
    probe(arm.row, variant.policy);
  }
  return arms;
}

}  // namespace gridfit::tools
