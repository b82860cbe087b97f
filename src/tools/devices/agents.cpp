#include "tools/devices/agents.hpp"

#include <gridfit/detail/names.hpp>

#include "tools/support/csv_reader.hpp"
#include "tools/support/text.hpp"

#include <map>
#include <set>

namespace gridfit::tools {
namespace {

constexpr std::size_t largest_file = std::size_t{16} << 20;

using Keys = std::map<std::string, std::string>;

bool read_table(Input& input, std::vector<Agent>& agents) {
  std::optional<std::size_t> id;
  std::optional<std::size_t> name;
  std::optional<std::size_t> arch;
  std::optional<std::size_t> cus;
  const auto is_header = [&](const Header& header) {
    id = header.find({"logicalnodeid", "nodeid"});
    name = header.find({"productname", "gpumodel"});
    arch = header.find({"gpuarch", "gpusoc", "name"});
    cus = header.find({"cucount", "cupergpu", "numcu"});
    return arch && cus;
  };
  const auto read_row = [&](Cells row) {
    const auto cell = [&](std::optional<std::size_t> column) { return column ? row[*column] : ""; };
    // CPUs are listed too, with a CU count of their own.
    if (detail::lowercase(cell(arch)).starts_with("gfx"))
      agents.push_back(make_agent(cell(id), cell(name), cell(arch), cell(cus)));
  };
  return read_csv(input, {is_header, read_row});
}

/// The driver's file: "simd_count 80", a pair to a line.
void read_properties(const std::vector<std::string>& lines, std::vector<Agent>& agents) {
  Keys keys;
  for (const std::string& line : lines) {
    if (const auto words = split(line, " \t"); words.size() == 2) keys.emplace(words[0], words[1]);
  }
  const auto number = [&](const char* key) { return to_whole(keys[key]).value_or(0); };
  const std::uint64_t version = number("gfx_target_version");
  if (version == 0 || number("simd_per_cu") == 0) return;
  const std::string arch =
      fmt::format("gfx{}{:x}{:x}", version / 10000, version / 100 % 100, version % 100);
  agents.push_back(
      make_agent("", "", arch, std::to_string(number("simd_count") / number("simd_per_cu"))));
}

void read_rocminfo(const std::vector<std::string>& lines, std::vector<Agent>& agents) {
  Keys keys;
  const auto finish_agent = [&] {
    if (keys["device type"] == "GPU")
      agents.push_back(
          make_agent(keys["node"], keys["marketing name"], keys["name"], keys["compute unit"]));
    keys.clear();
  };
  for (const std::string_view line : lines) {
    const std::size_t colon = line.find(':');
    if (line.starts_with("Agent ") && colon == std::string_view::npos) finish_agent();
    // The first "Name" is the agent's, and later ones are its instruction sets'.
    if (colon != std::string_view::npos)
      keys.emplace(detail::lowercase(trim(line.substr(0, colon))), trim(line.substr(colon + 1)));
  }
  finish_agent();
}

}  // namespace

Device device_of_any_target(std::string_view arch, std::uint32_t cus) {
  const std::string name = detail::lowercase(architecture_name(arch));
  const std::optional<Family> family = guess_family(name);
  // device_with() also says what is wrong with a name that is no target's.
  if (!family || find_architecture(name) != nullptr) return device_with(arch, cus);
  return {.name = name,
          .arch = name,
          .cus = cus,
          .wave_size = family == Family::rdna || family == Family::gfx125 ? 32U : 64U,
          .multiprocessor_cus = cus_per_multiprocessor(name)};
}

Agent make_agent(std::string_view id, std::string_view name, std::string_view target,
                 std::string_view cus) {
  const auto count = static_cast<std::uint32_t>(
      parse_whole(cus.substr(0, cus.find('(')), "a GPU's CU count", 1, 65536));
  // HSA_OVERRIDE_GFX_VERSION changes the target, but neither the name nor the registers.
  const Product* const named = find_product(name);
  Device device = device_of_any_target(named != nullptr ? named->arch : target, count);
  if (!name.empty()) device.name = name;
  return {std::string(agent_number(id)), device, detail::lowercase(architecture_name(target))};
}

std::string_view agent_number(std::string_view id) {
  if (id.starts_with("Agent ")) id.remove_prefix(6);
  return id.substr(0, id.find('.'));
}

std::vector<Agent> read_agents(const std::string& path) {
  return located(path, [&] {
    std::vector<Agent> agents;
    if (Input input(path); !read_table(input, agents)) {
      const std::vector<std::string> lines = split(input.rest(largest_file), "\r\n");
      read_rocminfo(lines, agents);
      if (agents.empty()) read_properties(lines, agents);
    }
    if (agents.empty())
      fail("it lists no GPU, as rocminfo's output, agent_info.csv or sysinfo.csv would");
    return agents;
  });
}

std::vector<Agent> one_of_each_kind(const std::vector<Agent>& agents) {
  std::set<std::pair<std::string_view, std::uint32_t>> seen;
  std::vector<Agent> kinds;
  for (const Agent& agent : agents) {
    if (seen.emplace(agent.device.arch, agent.device.cus).second) kinds.push_back(agent);
  }
  return kinds;
}

std::string describe(const std::vector<Agent>& agents) {
  std::string text;
  for (const auto& [id, device, target] : agents) {
    const std::string chip = fmt::format("{}, {} CUs", device.arch, device.cus);
    text += text.empty() ? "" : "; ";
    text += device.name == device.arch ? chip : fmt::format("{} ({})", device.name, chip);
  }
  return text;
}

std::string overridden_target_note(const Agent& agent) {
  if (agent.target == agent.device.arch) return "";
  return fmt::format(
      "Name and target disagree, as under HSA_OVERRIDE_GFX_VERSION: {} says {}, but is a {}, whose "
      "rules are used.",
      agent.device.name, agent.target, agent.device.arch);
}

}  // namespace gridfit::tools
