#include "tools/cli/device_options.hpp"

#include "tools/runner/bench_program.hpp"
#include "tools/support/text.hpp"

namespace gridfit::tools::cli {
namespace {

PlatformDevice current_device(const Arguments& arguments) try {
  const BenchProgram program(arguments.text("--bench", default_bench_program()));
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

Options device_options() {
  return {{"--device", "NAME", "A product, such as mi300x or rx7900xt"},
          {"--arch", "TARGET", "With --cus, in place of --device: such as gfx942"},
          {"--cus", "N", "Real CUs, never WGPs"}};
}

std::optional<Device> given_device(const Arguments& arguments) {
  arguments.allow_one_of({"--device", "--arch"});
  const std::optional<std::uint64_t> cus = arguments.whole("--cus", 1, 65536);
  if (arguments.has("--device")) {
    Device device = device_named(arguments.text("--device"));
    device.cus = static_cast<std::uint32_t>(cus.value_or(device.cus));
    return device;
  }
  if (arguments.has("--arch") != cus.has_value())
    fail("--arch and --cus go together, as in --arch gfx942 --cus 38");
  return cus ? std::optional(device_with(arguments.text("--arch"), static_cast<std::int64_t>(*cus)))
             : std::nullopt;
}

PlatformDevice chosen_device(const Arguments& arguments) {
  const std::optional<Device> given = given_device(arguments);
  return given ? PlatformDevice{"amd", *given} : current_device(arguments);
}

}  // namespace gridfit::tools::cli
