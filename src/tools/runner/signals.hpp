#pragma once

namespace gridfit::tools {

/// Starts catching SIGINT, SIGTERM, SIGHUP and SIGCHLD. The descriptor becomes readable when one
/// arrives.
int signal_descriptor();

/// Empties that descriptor. Throws Interrupted if the user has asked to stop.
void take_signals();

}  // namespace gridfit::tools
