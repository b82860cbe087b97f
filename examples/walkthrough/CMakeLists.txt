# The project of docs/walkthrough.md: one program, before and after it adopts gridfit.
cmake_minimum_required(VERSION 3.21)
project(collatz LANGUAGES CXX)

find_package(gridfit REQUIRED)

add_executable(before)
gridfit_target_hip_sources(before collatz.hip)

add_executable(after)
gridfit_target_hip_sources(after collatz.hip)
target_compile_definitions(after PRIVATE WITH_GRIDFIT)
