#include "tools/cli/device_flags.hpp"

#include "tools/cli/output.hpp"
#include "tools/runner/bench_program.hpp"
#include "tools/support/text.hpp"

#include <filesystem>

namespace gridfit::tools::cli {
namespace {

PlatformDevice current_device() try {
  const BenchProgram program(default_bench_program());
  const protocol::DeviceInfo& seen = program.description().devices.front();
  Device device = find_architecture(seen.arch) != nullptr
                      ? device_with(seen.arch, seen.cus)
                      : Device{"", seen.arch, seen.cus, seen.wave_size};
  device.name =
      program.description().platform == "cpu" ? "the cpu platform's " + seen.name : seen.name;
  return {program.description().platform, device};
} catch (const std::runtime_error& error) {
  fail("there is no current device, so give --device NAME: {}", error.what());
}

/// "rocminfo.txt" is meant as a file even if it is missing, and "Ryzen w/ Radeon 890M" is not.
bool names_a_file(const std::string& text) {
  std::error_code ignored;
  if (std::filesystem::is_regular_file(text, ignored)) return true;
  return text.find_first_of("/.") != std::string::npos &&
         (text.find(' ') == std::string::npos || std::filesystem::exists(text, ignored));
}

}  // namespace

void DeviceFlags::declare(const Flags& flags) {
  flags.add({"--device", "NAME|FILE",
             "A product, such as mi300x, or a rocminfo, agent_info or sysinfo file"},
            name_or_file);
  flags.add({"--arch", "TARGET", "With --cus, in place of --device: such as gfx942"}, arch);
  flags.add({"--cus", "N", "Real CUs, never WGPs"}, cus, whole<std::uint32_t>(1, 65536));
  flags.allow_one_of({"--device", "--arch"});
}

std::vector<Agent> DeviceFlags::machine() const {
  if (!name_or_file) {
    if (arch.has_value() != cus.has_value())
      fail("--arch and --cus go together, as in --arch gfx942 --cus 38");
    if (!arch) return {};
    return {make_agent("", "", *arch, std::to_string(*cus))};
  }
  const std::string& given = *name_or_file;
  if (names_a_file(given)) {
    if (cus) fail("--device {} describes the GPU, so it cannot go with --arch or --cus", given);
    return read_agents(given);
  }
  if (guess_family(given)) fail("--device: '{0}' is a target: give --arch {0} --cus N", given);
  Device device = device_named(given);
  device.cus = cus.value_or(device.cus);
  return {{"", device, device.arch}};
}

std::optional<Device> DeviceFlags::given() const {
  const std::vector<Agent> kinds = one_of_each_kind(machine());
  if (kinds.empty()) return std::nullopt;
  if (kinds.size() > 1) {
    fail("{}: it lists several kinds of GPU, so give --arch and --cus for one of them: {}",
         *name_or_file, describe(kinds));
  }
  if (const std::string note = overridden_target_note(kinds.front()); !note.empty()) warn(note);
  return kinds.front().device;
}

PlatformDevice DeviceFlags::given_or_current() const {
  const std::optional<Device> device = given();
  return device ? PlatformDevice{"amd", *device} : current_device();
}

}  // namespace gridfit::tools::cli
