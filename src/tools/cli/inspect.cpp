#include <gridfit/core/policy.hpp>

#include "tools/cli/output.hpp"
#include "tools/inspect/present.hpp"
#include "tools/support/text.hpp"

#include <utility>

namespace gridfit::tools::cli {
namespace {

Exit run_inspect(const Arguments& arguments) {
  const std::vector<std::string> paths = arguments.all("FILE");
  if (paths.empty()) fail("give an executable, library, object, archive or code object");
  const Destination destination(arguments, paths);
  const auto block =
      static_cast<std::uint32_t>(arguments.whole("--block", 1, largest_block).value_or(0));
  const auto [kernels, host_only_files] =
      inspect(paths, {arguments.text("--arch"), arguments.text("--kernel"), block});
  for (const std::string& path : host_only_files) warn(path + " holds only host code");
  if (!destination.wants_json()) {
    destination.deliver(present(kernels));
    return Exit::success;
  }
  std::string text;
  write_json(kernels, [&](std::string_view piece) {
    text += piece;
    if (text.size() > 1 << 16 && !arguments.has("--out")) print(std::exchange(text, {}));
  });
  destination.deliver(text);
  return Exit::success;
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "List the kernels of a binary, with registers and occupancy, worst first",
          {"gridfit inspect libkernels.so --arch gfx90a --kernel reduce"},
          Options{{"FILE", "PATH...", "Executables, libraries, objects, archives or code objects"},
                  {"--arch", "TARGET", "Only the code for this target"},
                  {"--kernel", "REGEX", "Only the kernels whose names match"},
                  {"--block", "THREADS",
                   "The block to assume (256), within each kernel's own bounds"}} +
              format_options(),
          run_inspect};
}

}  // namespace gridfit::tools::cli
