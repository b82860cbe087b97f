#pragma once

#include "tools/support/descriptor.hpp"

#include <sys/types.h>

namespace gridfit::tools {

/// A small process that outlives this one to kill the process groups that it leaves. A signal
/// handler cannot do that after SIGKILL, and PR_SET_PDEATHSIG would not reach a wrapper's children.
class Keeper {
 public:
  /// The first call also makes this process the parent of its orphans, so that it can wait for
  /// them.
  static Keeper& instance();

  void keep(pid_t group) { tell(group); }
  void release(pid_t group) { tell(-group); }

 private:
  Keeper();
  void tell(pid_t order);

  Descriptor orders_;
};

}  // namespace gridfit::tools
