// Alone in its file, so that a program with a main of its own never links this one.

#include <gridfit/bench.hpp>

GRIDFIT_API int main(int argc, char** argv) { return gridfit::bench::main(argc, argv); }
