# A runtime in C, which needs no HIP and nothing of the platform.
cmake_minimum_required(VERSION 3.21)
project(runtime LANGUAGES C)

find_package(gridfit REQUIRED COMPONENTS core)
add_executable(plan-from-c ../../../examples/plan.c)
target_link_libraries(plan-from-c PRIVATE gridfit::core)
