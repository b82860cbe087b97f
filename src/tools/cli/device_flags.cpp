#include "tools/cli/device_flags.hpp"

#include "tools/runner/bench_program.hpp"
#include "tools/support/text.hpp"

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

}  // namespace

void DeviceFlags::declare(const Flags& flags, const std::string& device_help) {
  flags.add({"--device", "NAME", device_help}, product);
  flags.add({"--arch", "TARGET", "With --cus, in place of --device: such as gfx942"}, arch);
  flags.add({"--cus", "N", "Real CUs, never WGPs"}, cus, whole<std::uint32_t>(1, 65536));
  flags.allow_one_of({"--device", "--arch"});
}

std::optional<Device> DeviceFlags::given() const {
  if (product) {
    Device device = device_named(*product);
    device.cus = cus.value_or(device.cus);
    return device;
  }
  if (arch.has_value() != cus.has_value())
    fail("--arch and --cus go together, as in --arch gfx942 --cus 38");
  return arch ? std::optional(device_with(*arch, *cus)) : std::nullopt;
}

PlatformDevice DeviceFlags::given_or_current() const {
  const std::optional<Device> device = given();
  return device ? PlatformDevice{"amd", *device} : current_device();
}

}  // namespace gridfit::tools::cli
