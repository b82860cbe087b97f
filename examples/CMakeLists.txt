# Builds inside gridfit, or by itself against an installed copy.
cmake_minimum_required(VERSION 3.21)
project(gridfit_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(gridfit REQUIRED COMPONENTS bench)
endif()

add_executable(example-scale)
gridfit_target_hip_sources(example-scale scale.cpp)

add_executable(example-bfs)
gridfit_target_hip_sources(example-bfs bfs.cpp)

add_executable(example-particles)
gridfit_target_hip_sources(example-particles particles.cpp)

add_executable(example-bench)
gridfit_target_hip_sources(example-bench bench.cpp)
target_link_libraries(example-bench PRIVATE gridfit::bench)
