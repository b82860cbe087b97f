#include "protocol/cases.hpp"

#include <gridfit/core/policy.hpp>
#include <gridfit/detail/name_filter.hpp>
#include <gridfit/detail/names.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

namespace gridfit::protocol {
namespace {

using Names = std::vector<std::string>;

constexpr std::uint64_t default_min_size = 1 << 10;
constexpr std::uint64_t default_max_size = 32 << 20;

template <class T>
std::vector<T> or_else(const std::vector<T>& given, const std::vector<T>& fallback) {
  return given.empty() ? fallback : given;
}

bool is_same_name(const std::string& a, const std::string& b) {
  return a.size() == b.size() && detail::lowercase(a) == detail::lowercase(b);
}

/// The known name that `name` spells, in any letter case.
std::string one_of(const Names& known, const std::string& name, const std::string& what) {
  for (const std::string& each : known) {
    if (is_same_name(each, name)) return each;
  }
  std::string message = "unknown " + what + " '" + name + "'";
  if (!known.empty())
    message += "; did you mean '" + detail::nearest(name, known) + "'? There are:";
  for (const std::string& each : known) message += " " + each;
  throw Error(message);
}

/// The names in lists as they were typed. A comma separates them, unless it is part of a known
/// name such as "k<float, 4>".
Names split_lists(const Names& lists, const Names& known) {
  constexpr const char* spaces = " \t\r\n";
  Names names;
  std::set<std::string> seen;
  for (const std::string& list : lists) {
    for (std::size_t at = 0; (at = list.find_first_not_of(",; \t\r\n", at)) != std::string::npos;) {
      std::size_t size = std::min(list.find_first_of(",;", at), list.size()) - at;
      for (const std::string& name : known) {
        const std::size_t next = list.find_first_not_of(spaces, at + name.size());
        const bool ends_there = next == std::string::npos || list[next] == ',' || list[next] == ';';
        if (ends_there && is_same_name(list.substr(at, name.size()), name))
          size = std::max(size, name.size());
      }
      std::string name = detail::lowercase(list.substr(at, size));
      name.erase(name.find_last_not_of(spaces) + 1);
      if (seen.insert(name).second) names.push_back(name);
      at += size;
    }
  }
  return names;
}

Names names_in(const Description& program) {
  Names names;
  for (const BenchmarkInfo& benchmark : program.benchmarks) names.push_back(benchmark.name);
  return names;
}

/// Those of `asked` that are known, or by default the first that is.
Names chosen_names(const Names& known, const Names& asked) {
  if (known.empty()) return {""};
  Names names;
  for (const std::string& name : or_else(split_lists(asked, known), {known.front()})) {
    std::copy_if(known.begin(), known.end(), std::back_inserter(names),
                 [&](const std::string& each) { return is_same_name(each, name); });
  }
  return names;
}

void check_row_count(double rows) {
  if (rows <= most_rows) return;
  throw Error("the spec has more than " + std::to_string(most_rows) +
              " rows (cases times caps, blocks and timings): narrow it");
}

std::vector<std::uint64_t> sizes_of(const Spec& spec) {
  const std::uint64_t max =
      spec.max_size.value_or(std::max(default_max_size, spec.min_size.value_or(0)));
  const std::uint64_t min = spec.min_size.value_or(std::min(default_min_size, max));
  if (min > max) {
    throw Error("min_size is " + std::to_string(min) + " bytes, above max_size of " +
                std::to_string(max));
  }
  // As in rccl-tests, a factor of 1 steps by 1 MiB.
  const auto next = [&](double size) {
    return spec.step_factor > 1 ? std::ceil(size * spec.step_factor) : size + (1 << 20);
  };
  std::vector<std::uint64_t> sizes;
  for (auto size = static_cast<double>(min); size <= static_cast<double>(max);) {
    sizes.push_back(static_cast<std::uint64_t>(size));
    check_row_count(static_cast<double>(sizes.size()));
    size = next(size);
  }
  return sizes;
}

std::vector<Variant> variants_of(const Spec& spec, const Description& program,
                                 const BenchmarkInfo& benchmark, bool host_count) {
  using Kind = GridPolicy::Kind;
  std::vector timings{Timing::cold, Timing::batched};
  if (benchmark.collective) timings = {Timing::batched};
  if (program.platform == "cpu") timings = {Timing::single};
  std::vector<Variant> variants;
  for (const Timing timing : or_else(spec.timings, timings)) {
    for (const std::uint32_t block : or_else(spec.blocks, {0})) {
      for (const GridPolicy& policy :
           or_else(spec.policies, {32, 8, Kind::by_default, Kind::exact, Kind::learned})) {
        if (host_count && (policy == Kind::exact || policy == Kind::learned)) continue;
        variants.push_back({policy, block, timing});
        check_row_count(static_cast<double>(variants.size()));
      }
    }
  }
  return variants;
}

/// Enough items for a tile in every block of the largest cap, and of cap 32 at least.
std::uint64_t filling_count(const Spec& spec, const Description& program,
                            const BenchmarkInfo& benchmark, const std::string& data_type) {
  std::uint64_t cap = 32;
  for (const GridPolicy& policy : spec.policies)
    cap = std::max<std::uint64_t>(cap, policy.cap().value);
  const std::uint64_t blocks = cap * program.devices.front().cus;
  if (benchmark.items_per_block != 0) return blocks * benchmark.items_per_block;
  std::uint64_t block = 0;
  for (const std::uint32_t each : or_else(spec.blocks, {0})) {
    block = std::max<std::uint64_t>(block, each == 0 ? default_block : each);
  }
  // A thread that loads several items loads a fixed number of bytes.
  const std::uint64_t bytes = benchmark.items_per_thread * item_size(benchmark.data_types.front());
  const std::uint64_t items = benchmark.items_per_thread == 1 ? 1 : bytes / item_size(data_type);
  return blocks * block * std::max<std::uint64_t>(items, 1);
}

/// Builds every combination of the values of several axes.
class Combinations {
 public:
  Combinations(const Case& seed, std::size_t rows_so_far, std::size_t rows_each)
      : cases(1, seed), rows_so_far_(rows_so_far), rows_each_(rows_each) {}

  template <class T, class Set>
  void vary(const std::vector<T>& values, const Set& set) {
    const auto grown_size = static_cast<double>(cases.size() * values.size());
    check_row_count(static_cast<double>(rows_so_far_) +
                    grown_size * static_cast<double>(rows_each_));
    std::vector<Case> grown;
    grown.reserve(cases.size() * values.size());
    for (const Case& each : cases) {
      for (const T& value : values) set(grown.emplace_back(each), value);
    }
    cases.swap(grown);
  }

  std::vector<Case> cases;

 private:
  std::size_t rows_so_far_;
  std::size_t rows_each_;
};

class Expansion {
 public:
  Expansion(const Spec& spec, const Description& program)
      : spec_(spec), program_(program), wanted_(detail::name_filter(spec.filter, "filter")) {}

  void add(const BenchmarkInfo& benchmark, bool host_count, const std::vector<std::uint64_t>& sizes,
           const Names& data_types) {
    const std::vector<Variant> variants = variants_of(spec_, program_, benchmark, host_count);
    if (variants.empty()) return;
    Case seed;
    seed.benchmark = benchmark.name;
    seed.host_count = host_count;
    Combinations combinations(seed, rows_, variants.size());
    combinations.vary(data_types,
                      [](Case& each, const std::string& type) { each.data_type = type; });
    combinations.vary(chosen_names(benchmark.operations, spec_.operations),
                      [](Case& each, const std::string& operation) { each.operation = operation; });
    for (const auto& axis : benchmark.axes) {
      const auto given = spec_.axes.find(axis.first);
      combinations.vary(given != spec_.axes.end() ? given->second : axis.second,
                        [&](Case& each, std::int64_t value) { each.axes[axis.first] = value; });
    }
    if (!host_count) {
      combinations.vary(or_else(spec_.live_fractions, {0}),
                        [](Case& each, double fraction) { each.live_fraction = fraction; });
    }
    combinations.vary(sizes, [](Case& each, std::uint64_t size) { each.size = size; });

    rows_ += combinations.cases.size() * variants.size();
    for (Case& each : combinations.cases) {
      each.n = each.size / item_size(each.data_type);
      each.capacity = capacity_of(each, benchmark);
      if (std::vector<Variant> kept = filtered(each, variants); !kept.empty())
        experiments.push_back({std::move(each), std::move(kept), benchmark.any_block});
    }
  }

  std::vector<Experiment> experiments;

 private:
  /// The filter may match the case's name, or the names of single rows.
  std::vector<Variant> filtered(const Case& each, const std::vector<Variant>& variants) const {
    if (spec_.filter.empty() || wanted_(name_of(each))) return variants;
    std::vector<Variant> kept;
    std::copy_if(variants.begin(), variants.end(), std::back_inserter(kept),
                 [&](const Variant& variant) { return wanted_(name_of(each, variant)); });
    return kept;
  }

  std::uint64_t capacity_of(const Case& each, const BenchmarkInfo& benchmark) const {
    if (each.host_count) return each.n;
    if (each.live_fraction == 0) {
      return std::max(each.n, filling_count(spec_, program_, benchmark, each.data_type));
    }
    const double capacity = std::round(static_cast<double>(each.n) / each.live_fraction);
    return static_cast<std::uint64_t>(std::min(capacity, 0x1p62));
  }

  const Spec& spec_;
  const Description& program_;
  std::function<bool(const std::string&)> wanted_;
  std::size_t rows_ = 0;
};

std::vector<BenchmarkInfo> chosen_benchmarks(const Spec& spec, const Description& program) {
  std::vector<BenchmarkInfo> chosen;
  const auto take = [&](const auto& is_wanted) {
    std::copy_if(program.benchmarks.begin(), program.benchmarks.end(), std::back_inserter(chosen),
                 is_wanted);
  };
  if (spec.benchmarks.empty()) take([](const BenchmarkInfo& each) { return each.by_default; });
  for (const std::string& name : split_lists(spec.benchmarks, names_in(program)))
    take([&](const BenchmarkInfo& each) { return is_same_name(each.name, name); });
  return chosen;
}

}  // namespace

std::uint64_t item_size(const std::string& data_type) {
  static const std::map<std::string, std::uint64_t> sizes{
      {"float", 4}, {"double", 8}, {"half", 2},   {"bfloat16", 2}, {"int8", 1},
      {"uint8", 1}, {"int32", 4},  {"uint32", 4}, {"int64", 8},    {"uint64", 8}};
  Names known;
  if (const auto found = sizes.find(data_type); found != sizes.end()) return found->second;
  for (const auto& each : sizes) known.push_back(each.first);
  return sizes.at(one_of(known, data_type, "data type"));
}

void check_names(const Spec& spec, const Description& program) {
  const Names benchmarks = names_in(program);
  for (const std::string& name : split_lists(spec.benchmarks, benchmarks))
    one_of(benchmarks, name, "benchmark");
  for (const BenchmarkInfo& benchmark : chosen_benchmarks(spec, program)) {
    for (const std::string& type : spec.data_types)
      one_of(benchmark.data_types, type, benchmark.name + " data type");
    if (benchmark.operations.empty()) continue;
    for (const std::string& operation : split_lists(spec.operations, benchmark.operations))
      one_of(benchmark.operations, operation, "operation");
  }
  Names axes;
  for (const BenchmarkInfo& benchmark : program.benchmarks) {
    for (const auto& axis : benchmark.axes) axes.push_back(axis.first);
  }
  for (const auto& axis : spec.axes) {
    if (const std::string known = one_of(axes, axis.first, "axis"); known != axis.first) {
      throw Error("unknown axis '" + axis.first + "'; did you mean '" + known + "'?");
    }
  }
}

std::vector<Experiment> expand_known(const Spec& spec, const Description& program) {
  const std::vector<BenchmarkInfo> chosen = chosen_benchmarks(spec, program);
  const std::vector<std::uint64_t> sizes = sizes_of(spec);
  const auto types_of = [&](const BenchmarkInfo& benchmark) {
    return chosen_names(benchmark.data_types, spec.data_types);
  };
  Expansion expansion(spec, program);
  for (const BenchmarkInfo& benchmark : chosen) {
    const Names counts = benchmark.collective ? Names{"host"} : or_else(spec.counts, {"device"});
    for (const std::string& count : counts) {
      expansion.add(benchmark, count == "host", sizes, types_of(benchmark));
    }
  }
  if (spec.benchmarks.empty() && spec.counts.empty() && !chosen.empty() && !chosen[0].collective &&
      !types_of(chosen[0]).empty()) {
    // One case with work for every block shows what a low cap can lose.
    const std::string type = types_of(chosen[0]).front();
    const std::uint64_t filling = filling_count(spec, program, chosen[0], type) * item_size(type);
    const std::uint64_t size = std::min(filling, spec.max_size.value_or(filling));
    expansion.add(chosen[0], true, {std::max(size, sizes.front())}, {type});
  }
  return std::move(expansion.experiments);
}

Error nothing_to_run(const Spec& spec) {
  return Error(spec.filter.empty() ? "the spec leaves no case to run"
                                   : "no case matches the filter '" + spec.filter + "'");
}

std::vector<Experiment> expand(const Spec& spec, const Description& program) {
  check_names(spec, program);
  std::vector<Experiment> experiments = expand_known(spec, program);
  if (experiments.empty()) throw nothing_to_run(spec);
  return experiments;
}

}  // namespace gridfit::protocol
