#include "modes.hpp"
#include "registry.hpp"

#include <iostream>

int gridfit::bench::main(int argc, char** argv) {
  try {
    return argc > 1 && argv[1] == protocol::serve_flag ? serve() : run_standalone(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << argv[0] << ": " << error.what() << '\n';
    return 1;
  }
}
