#pragma once

namespace gridfit::bench {

/// Answers the driver's requests until it closes standard input.
int serve();

/// Runs the default sweep's rows under Google Benchmark's own flags and reporters.
int run_standalone(int argc, char** argv);

}  // namespace gridfit::bench
