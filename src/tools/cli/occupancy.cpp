#include <gridfit/core/policy.hpp>

#include "tools/cli/device_options.hpp"
#include "tools/cli/output.hpp"
#include "tools/occupancy/explain.hpp"
#include "tools/support/text.hpp"

#include <algorithm>

namespace gridfit::tools::cli {
namespace {

Exit run_occupancy(const Arguments& arguments) {
  arguments.allow_one_of({"--device", "--arch"});
  const auto amount = [&](const char* flag, std::uint32_t fallback, std::uint64_t low,
                          std::uint64_t high) {
    return static_cast<std::uint32_t>(arguments.whole(flag, low, high).value_or(fallback));
  };
  const std::uint64_t lds =
      arguments.text("--lds", "0") == "0" ? 0 : parse_size(arguments.text("--lds"), "--lds");
  const Resources resources{amount("--block", default_block, 1, largest_block),
                            amount("--vgprs", 0, 0, 1024),
                            amount("--sgprs", 0, 0, 128),
                            static_cast<std::uint32_t>(std::min<std::uint64_t>(lds, 1 << 30)),
                            amount("--wave", 0, 32, 64),
                            arguments.has("--cu-mode")};
  const Architecture& arch = architecture(
      arguments.has("--arch") ? arguments.text("--arch") : chosen_device(arguments).device.arch);
  print(arguments.has("--json") ? dump(explain_as_json(arch, resources), 2) + '\n'
                                : render_text(explain(arch, resources)));
  return Exit::success;
}

}  // namespace

Command occupancy_command() {
  return {"occupancy",
          "Calculate how many blocks fit on a CU, and what limits them",
          {"gridfit occupancy --arch gfx942 --block 256 --vgprs 136"},
          {{"--arch", "TARGET", "Such as gfx942 (the current device's)"},
           {"--device", "NAME", "Or a product, such as mi300x"},
           {"--block", "THREADS", "Threads per block (256)"},
           {"--vgprs", "N", "VGPRs per thread, AGPRs included"},
           {"--sgprs", "N", "SGPRs per wave"},
           {"--lds", "BYTES", "Static plus dynamic LDS per block"},
           {"--wave", "32|64", "The wave size (the target's own)"},
           {"--cu-mode", "", "On RDNA, the kernel was compiled with -mcumode"}},
          run_occupancy};
}

}  // namespace gridfit::tools::cli
