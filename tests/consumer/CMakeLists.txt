# A user's project, which takes gridfit in the way that HOW says. .ci/run builds it.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C CXX ${GPU_LANGUAGE})

if(HOW STREQUAL "find_package")
  find_package(gridfit 0.1 REQUIRED)
elseif(HOW STREQUAL "add_subdirectory")
  add_subdirectory(${SOURCE} gridfit)
else()
  include(FetchContent)
  FetchContent_Declare(gridfit GIT_REPOSITORY file://${SOURCE} GIT_TAG main)
  FetchContent_MakeAvailable(gridfit)
endif()

if(TARGET gridfit OR TARGET gridfit-bench OR CMAKE_BUILD_TYPE)
  message(FATAL_ERROR "gridfit built more than its library, or chose a build type")
endif()

set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../examples)
if(GPU_LANGUAGE STREQUAL "HIP")
  add_executable(scale ${examples}/scale.cpp)
  set_source_files_properties(${examples}/scale.cpp PROPERTIES LANGUAGE HIP)
  target_link_libraries(scale PRIVATE gridfit::hip)
else()
  # Through a static library, which must pass on what it links.
  add_library(kernels STATIC)
  gridfit_target_hip_sources(kernels ${examples}/scale.cpp)
  file(TOUCH ${PROJECT_BINARY_DIR}/empty.cpp)
  add_executable(scale ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(scale PRIVATE kernels)
endif()

if(GRIDFIT_PLATFORM STREQUAL "cpu")
  add_executable(reverse)
  gridfit_target_hip_sources(reverse reverse.hip)
  # Setting a launcher must not displace the one that takes HIP's syntax.
  set_target_properties(reverse PROPERTIES CXX_COMPILER_LAUNCHER env)
endif()

add_executable(plan-from-c ${examples}/plan.c)
target_link_libraries(plan-from-c PRIVATE gridfit::core)
