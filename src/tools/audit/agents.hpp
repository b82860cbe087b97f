#pragma once

// The GPUs of the machine that a trace came from. A product's name never gives its CU count, since
// a partition keeps the name.

#include "tools/audit/trace.hpp"

namespace gridfit::tools {

Agent make_agent(std::string_view id, std::string_view name, std::string_view arch,
                 std::string_view cus);

/// Reads rocminfo's output, agent_info.csv, sysinfo.csv or the driver's `properties` file.
std::vector<Agent> read_agents(const std::string& path);

/// The kind of GPU that `trace` ran on. Empty if it may be any of several.
std::optional<Device> device_of(const Trace& trace, const std::vector<Agent>& agents);

}  // namespace gridfit::tools
