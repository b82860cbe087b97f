#include <gridfit/core/policy.hpp>

#include "tools/cli/command.hpp"
#include "tools/cli/device_flags.hpp"
#include "tools/cli/output.hpp"
#include "tools/occupancy/explain.hpp"

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

std::uint32_t parse_lds(std::string_view text, std::string_view flag) {
  if (text == "0") return 0;
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(parse_size(text, flag), 1 << 30));
}

struct OccupancyCommand : Command {
  void declare(const Flags& flags) override {
    const auto amount = whole<std::uint32_t>;
    flags.describe("occupancy", "Calculate how many blocks fit on a CU, and what limits them",
                   {"gridfit occupancy --arch gfx942 --block 256 --vgprs 136"});
    add_json_switch(flags, as_json);
    flags.add({"--arch", "TARGET", "Such as gfx942 (the current device's)"}, device.arch);
    flags.add({"--device", "NAME|FILE", "Or a product, or a file that describes the GPU"},
              device.name_or_file);
    flags.allow_one_of({"--device", "--arch"});
    flags.add({"--block", "THREADS", "Threads per block (256)"}, resources.block,
              amount(1, largest_block));
    flags.add({"--vgprs", "N", "VGPRs per thread, AGPRs included"}, resources.vgprs,
              amount(0, 1024));
    flags.add({"--sgprs", "N", "SGPRs per wave"}, resources.sgprs, amount(0, 128));
    flags.add({"--lds", "BYTES", "Static plus dynamic LDS per block"}, resources.lds, parse_lds);
    flags.add({"--wave", "32|64", "The wave size (the target's own)"}, resources.wave_size,
              amount(32, 64));
    flags.add_switch("--cu-mode", "On RDNA, the kernel was compiled with -mcumode",
                     resources.cu_mode);
  }

  Exit run() override {
    const Architecture& arch =
        architecture(device.arch ? *device.arch : device.given_or_current().device.arch);
    as_json ? print_json([&](JsonWriter& json) { write_explanation(json, arch, resources); })
            : print(render_text(explain(arch, resources)));
    return Exit::success;
  }

  bool as_json = false;
  DeviceFlags device;
  Resources resources{default_block};
};

}  // namespace

std::unique_ptr<Command> occupancy_command() { return std::make_unique<OccupancyCommand>(); }

}  // namespace gridfit::tools::cli
