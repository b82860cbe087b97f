#include "tools/cli/command.hpp"

#include "core/names.hpp"
#include "tools/support/text.hpp"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

void declare(CLI::App& app, const Command& command) {
  CLI::App* const parser = app.add_subcommand(command.name, command.summary)->allow_extras();
  parser->footer(fmt::format("Example{}:\n  {}", command.examples.size() > 1 ? "s" : "",
                             fmt::join(command.examples, "\n  ")));
  parser->add_flag("--json")->description("Print JSON");
  for (const Option& option : command.options) {
    if (option.placeholder.empty()) {
      parser->add_flag(option.names)->description(option.help);
      continue;
    }
    CLI::Option* const added =
        parser->add_option(option.names)->description(option.help)->option_text(option.placeholder);
    const bool repeats = option.placeholder.ends_with("...");
    if (option.names.starts_with('-')) {
      added->multi_option_policy(repeats ? CLI::MultiOptionPolicy::TakeAll
                                         : CLI::MultiOptionPolicy::TakeLast);
    } else if (repeats) {
      added->expected(1, -1)->allow_extra_args();
    }
  }
}

Arguments collect(const CLI::App& parser, const Command& command) {
  Arguments arguments;
  std::vector<std::string> flags;
  for (const Option& option : command.options + Options{{"--json"}}) {
    const std::string name = option.name();
    if (name.starts_with('-')) flags.push_back(name);
    if (const CLI::Option* given = parser.get_option(name); given->count() > 0)
      arguments.values[name] = given->results();
  }
  for (const std::string& extra : parser.remaining()) {
    if (extra == "--") continue;
    const std::string flag = shortened(extra.substr(0, extra.find('=')), 100);
    if (flag.starts_with('-'))
      fail("{} has no flag {}; did you mean {}?", command.name, flag, detail::nearest(flag, flags));
    fail("{} does not expect '{}': see gridfit {} --help", command.name, flag, command.name);
  }
  return arguments;
}

}  // namespace

std::optional<std::uint64_t> Arguments::whole(const std::string& name, std::uint64_t low,
                                              std::uint64_t high) const {
  return has(name) ? std::optional(parse_whole(text(name), name, low, high)) : std::nullopt;
}

void Arguments::allow_one_of(const std::vector<std::string>& names) const {
  std::vector<std::string> given;
  std::ranges::copy_if(names, std::back_inserter(given),
                       [&](const std::string& name) { return has(name); });
  if (given.size() > 1) fail("{} cannot be given together", fmt::join(given, " and "));
}

Exit dispatch(const std::vector<Command>& commands, std::vector<std::string> words) {
  CLI::App app("Chooses grid sizes for HIP launches, and measures what the wrong one costs.",
               "gridfit");
  app.set_version_flag("--version", "gridfit " GRIDFIT_VERSION);
  app.footer(
      "Example:\n  gridfit sweep\n\nExit status: 0 success, 1 a regression or a failed run, 2 bad "
      "usage or input, 3 inconclusive.");
  app.get_formatter()->column_width(32);
  app.require_subcommand(1);
  std::vector<std::string> names;
  for (const Command& command : commands) {
    declare(app, command);
    names.push_back(command.name);
  }
  if (words.empty()) fail("give a command: {}; gridfit --help says more", fmt::join(names, ", "));
  const auto chosen = std::ranges::find(commands, words.front(), &Command::name);
  if (chosen == commands.end() && !words.front().starts_with('-')) {
    const std::string word = shortened(words.front(), 100);
    fail("there is no command '{}'; did you mean '{}'?", word, detail::nearest(word, names));
  }

  std::vector<std::string> program;
  if (const auto mark = std::ranges::find(words, "--");
      mark != words.end() && chosen != commands.end() && chosen->takes_program) {
    program.assign(mark + 1, words.end());
    if (program.empty()) fail("give a program after --");
    words.erase(mark, words.end());
  }
  try {
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return Exit::success;
  } catch (const CLI::ParseError& error) {
    fail("{}: see gridfit --help", error.what());
  }
  if (chosen == commands.end()) fail("the command comes first: see gridfit --help");
  Arguments arguments = collect(*app.get_subcommand(chosen->name), *chosen);
  arguments.program = std::move(program);
  return chosen->run(arguments);
}

}  // namespace gridfit::tools::cli
