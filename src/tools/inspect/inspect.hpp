#pragma once

#include <gridfit/core/occupancy.hpp>

#include <memory>
#include <string>
#include <vector>

namespace gridfit::tools {

/// One kernel in one code object. A large library repeats its names, so they are shared.
struct InspectedKernel {
  struct Names {
    std::string symbol;
    std::string demangled;
  };
  struct Code {
    std::string file;
    std::string target;
    const Architecture* architecture;
    int version;
  };

  std::shared_ptr<const Names> names;
  std::shared_ptr<const Code> code;
  std::uint32_t vgprs = 0;  ///< As used. The descriptor may ask for more.
  std::uint32_t sgprs = 0;
  std::uint32_t spills = 0;
  std::uint32_t scratch = 0;
  bool has_dynamic_stack = false;
  Resources allocated;
  std::optional<Occupancy> occupancy;  ///< Empty if the target's rules are not known.
};

struct InspectOptions {
  std::string arch;
  std::string kernel;  ///< A regular expression, for the symbol or the demangled name.
  std::uint32_t block =
      0;  ///< 0: 256, or less if that cannot run. A kernel's own bounds come first.
};

struct Inspection {
  std::vector<InspectedKernel> kernels;  ///< Worst first.
  std::vector<std::string> host_only_files;
};

/// Finding no kernel is an Error that says why.
Inspection inspect(const std::vector<std::string>& paths, const InspectOptions& options);

}  // namespace gridfit::tools
