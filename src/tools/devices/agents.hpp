#pragma once

// The GPUs of a machine, as its drivers and profilers describe them. A product's name never gives
// its CU count, since a partition keeps the name.

#include <gridfit/core/device.hpp>

namespace gridfit::tools {

struct Agent {
  std::string id;
  Device device;
  std::string target;  ///< What its programs are compiled for: `device.arch`, unless overridden.
};

/// Also takes a target whose occupancy rules are not known, since a cap needs none.
Device device_of_any_target(std::string_view arch, std::uint32_t cus);

Agent make_agent(std::string_view id, std::string_view name, std::string_view target,
                 std::string_view cus);

/// "Agent 4" and "4.0" are 4.
std::string_view agent_number(std::string_view id);

/// Reads rocminfo's output, agent_info.csv, sysinfo.csv or the driver's `properties` file.
std::vector<Agent> read_agents(const std::string& path);

/// The first agent of each architecture and CU count.
std::vector<Agent> one_of_each_kind(const std::vector<Agent>& agents);

/// "AMD Instinct MI300X (gfx942, 304 CUs)", and so on for each.
std::string describe(const std::vector<Agent>& agents);

/// Says that the agent's name and its target disagree. Empty if they do not.
std::string overridden_target_note(const Agent& agent);

}  // namespace gridfit::tools
