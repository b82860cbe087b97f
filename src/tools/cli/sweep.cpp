#include "tools/sweep/sweep.hpp"

#include "tools/cli/output.hpp"
#include "tools/cli/workload.hpp"
#include "tools/report/report.hpp"
#include "tools/runner/errors.hpp"
#include "tools/support/json.hpp"
#include "tools/support/output.hpp"
#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

void list_cases(const Workload& workload, Shard shard, bool as_json) {
  JsonArray cases;
  std::string text;
  std::size_t count = 0;
  for (std::size_t i = shard.index; i < workload.experiments.size(); i += shard.count) {
    const protocol::Case& subject = workload.experiments[i].subject;
    for (const protocol::Variant& variant : workload.experiments[i].variants) {
      const std::string name = protocol::name_of(subject, variant);
      ++count;
      if (!as_json) {
        text += printable(name) + '\n';
        continue;
      }
      cases.add({{"name", name},
                 {"benchmark", subject.benchmark},
                 {"case", protocol::name_of(subject)},
                 {"data_type", subject.data_type},
                 {"operation", subject.operation},
                 {"size", subject.size},
                 {"n", subject.n},
                 {"capacity", subject.capacity},
                 {"policy", variant.policy},
                 {"timing", variant.timing}});
    }
  }
  print(as_json ? open_with_key({{"count", count}}, "cases") + cases.take() + "\n}\n" : text);
}

Exit run_sweep(const Arguments& arguments) {
  const Shard shard = parse_shard(arguments.text("--shard", "0/1"));
  const std::string out = arguments.text("--out");
  if (arguments.has("--out")) check_output(out, arguments.all("SPEC"));
  const Workload workload = open_workload(arguments, arguments.text("SPEC"), Purpose::sweeping);
  if (arguments.has("--dry-run")) {
    list_cases(workload, shard, arguments.has("--json"));
    return Exit::success;
  }

  const Progress progress =
      progress_printer(arguments.program.empty() ? "--max-size 1M, --test-iters 10, --warmup-iters "
                                                   "1, or fewer --benchmarks or --blocks-per-cu"
                                                 : "fewer --repetitions or --blocks-per-cu");
  const Results results =
      sweep(*workload.target, workload.experiments, workload.spec, shard, progress);
  const bool is_partial = !results.problems.empty();
  if (is_partial && results.rows.empty())
    throw RunFailure("interrupted before any row had finished");
  const auto show = [&] {
    print(arguments.has("--json") ? to_json(results) : render_text(report(results, Format::table)));
  };
  try {
    if (!out.empty()) write_file(out, to_json(results));
  } catch (const Error&) {
    show();  // So that what was measured is not lost with the file.
    throw;
  }
  show();

  const auto failed = std::ranges::find(results.rows, Status::failed, &Row::status);
  if (failed != results.rows.end())
    throw RunFailure(fmt::format("{} failed: {}", failed->name, failed->message));
  if (is_partial) throw RunFailure(results.problems.front());
  return Exit::success;
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "Time benchmarks or an application under several caps",
          {"gridfit sweep --blocks-per-cu 8,32 --max-size 1M --out results.json",
           "gridfit sweep --blocks-per-cu 8,32 -- ./app input.txt"},
          Options{{"SPEC", "FILE",
                   "JSON whose keys are the flags below, with _ for -. A flag overrides its key"}} +
              spec_options() + target_options() +
              Options{{"--out", "FILE", "Also write the results, as Google Benchmark JSON"},
                      {"--dry-run", "", "List the rows, and run nothing"},
                      {"--shard", "I/N", "Run only part I of N, counted from 0"}},
          run_sweep,
          true};
}

}  // namespace gridfit::tools::cli
