#include "tools/runner/spec.hpp"

#include "core/names.hpp"
#include "tools/support/json_reader.hpp"
#include "tools/support/text.hpp"

#include <algorithm>
#include <set>

namespace gridfit::tools {
namespace {

constexpr int spec_format = 1;
constexpr std::string_view axes_prefix = "axes.";
constexpr std::string_view overrides_prefix = "gpu_overrides.";

/// "Max-Size" and "max size" are max_size. What follows a dot is the user's own name.
std::string normalised(std::string_view key) {
  const std::size_t end = std::min(key.find('.'), key.size());
  std::string head = detail::lowercase(trim(key.substr(0, end)));
  std::ranges::replace_if(head, [](char c) { return c == '-' || c == ' '; }, '_');
  return head.append(key.substr(end));
}

std::string_view without_index(std::string_view key) {
  const std::size_t dot = key.rfind('.');
  return dot != std::string_view::npos && to_whole(key.substr(dot + 1)) ? key.substr(0, dot) : key;
}

bool is_remark(const std::string& key) {
  return key == "description" || key == "comment" || key.starts_with('_') || key.starts_with('$');
}

/// TheRock's families: "gfx94X-dcgpu" is gfx940 to gfx94f.
bool is_in_family(std::string_view arch, const std::string& family) {
  const std::string pattern = detail::lowercase(family.substr(0, family.find('-')));
  return std::ranges::equal(pattern, arch,
                            [](char wanted, char c) { return wanted == 'x' || wanted == c; });
}

std::vector<std::int64_t> axis_values(const SpecKey::Values& values, const std::string& origin) {
  std::vector<std::int64_t> numbers;
  std::set<std::int64_t> seen;
  for (const std::string& value : values) {
    for (const std::string& text : split(value, ",;")) {
      const bool is_negative = text.starts_with('-');
      const auto size = static_cast<std::int64_t>(
          parse_whole(text.substr(is_negative ? 1 : 0), origin, 0, INT64_MAX));
      if (const std::int64_t number = is_negative ? -size : size; seen.insert(number).second)
        numbers.push_back(number);
    }
  }
  if (numbers.empty()) fail("{}: the list is empty", origin);
  return numbers;
}

}  // namespace

void SpecSource::Setting::apply(protocol::Spec& spec) const {
  if (key.starts_with(axes_prefix)) {
    spec.axes[key.substr(axes_prefix.size())] = axis_values(values, origin);
    return;
  }
  if (key == "gridfit_spec") {
    if (parse_whole(values.front(), origin, 1) <= spec_format) return;
    fail("{}: this gridfit reads formats up to {}: upgrade gridfit", origin, spec_format);
  }
  std::vector<std::string> names{"axes", "gpu_overrides", "description"};
  for (const SpecKey& known : spec_keys()) {
    if (known.name == key) return known.set(spec, values, origin);
    names.emplace_back(known.name);
  }
  const std::string head = key.substr(0, std::min<std::size_t>(key.find('.'), 100));
  const std::string nearest = detail::nearest(head, names);
  if (nearest == head) fail("{}: it has the wrong shape for \"{}\"", origin, nearest);
  fail("{}: there is no such key; did you mean \"{}\"?", origin, nearest);
}

void SpecSource::read_file(const std::string& path) {
  bool is_object = false;
  const auto read_root = [&](const Record& record) {
    is_object = true;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < record.size(); ++i) {
      const std::string_view typed = without_index(record[i].key);
      if (!seen.insert(normalised(record[i].key)).second)
        fail("\"{}\" is given twice", shortened(typed, 100));
      Setting setting{
          normalised(typed), {}, fmt::format("{}: \"{}\"", path, shortened(typed, 100))};
      const std::size_t dot = setting.key.find('.', overrides_prefix.size());
      if (setting.key.starts_with(overrides_prefix) && dot != std::string::npos) {
        setting.family = setting.key.substr(overrides_prefix.size(), dot - overrides_prefix.size());
        setting.key = normalised(setting.key.substr(dot + 1));
      }
      if (is_remark(setting.key)) continue;
      if (from_file_.empty() || from_file_.back().origin != setting.origin)
        from_file_.push_back(setting);
      from_file_.back().values.emplace_back(record[i].value);
    }
  };
  located(path, [&] {
    Input input(path);
    read_json(input, {{"", read_root, Keep::also_empty}});
    if (!is_object) fail("a spec is a JSON object, such as {{\"max_size\": \"1M\"}}");
  });
  protocol::Spec trial;
  for (const Setting& setting : from_file_) setting.apply(trial);
  // The narrower a family, the later it is applied.
  std::ranges::stable_sort(from_file_, {}, [](const Setting& setting) {
    return setting.family.find('X') == std::string::npos;
  });
}

void SpecSource::set_flag(const std::string& key, SpecKey::Values values, std::string origin) {
  protocol::Spec trial;
  from_flags_.emplace_back(Setting{key, std::move(values), std::move(origin)}).apply(trial);
}

protocol::Spec SpecSource::resolve(std::string_view arch) const {
  protocol::Spec spec;
  // One end of the range of sizes, where it is overridden, takes the other end with it.
  const auto apply_all = [&](const std::vector<Setting>& settings, const auto& applies) {
    const std::pair before(spec.min_size, spec.max_size);
    for (const Setting& setting : settings) {
      if (applies(setting.family)) setting.apply(spec);
    }
    if (!spec.max_size || spec.min_size <= spec.max_size) return;
    if (spec.min_size == before.first && spec.max_size != before.second) {
      spec.min_size = spec.max_size;
    } else if (spec.max_size == before.second && spec.min_size != before.first) {
      spec.max_size = spec.min_size;
    }
  };
  const auto is_general = [](const std::string& family) { return family.empty(); };
  apply_all(from_file_, is_general);
  apply_all(from_file_, [&](const std::string& family) {
    return !family.empty() && is_in_family(arch, family);
  });
  apply_all(from_flags_, is_general);
  return spec;
}

}  // namespace gridfit::tools
