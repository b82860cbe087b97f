gridfit_add_public_library(bench
  harness/case.cpp harness/entry.cpp harness/main.cpp harness/registry.cpp harness/sampler.cpp
  harness/serve.cpp harness/standalone.cpp $<TARGET_OBJECTS:gridfit_protocol>)
gridfit_target_hip_sources(gridfit_bench harness/hip_timeline.cpp)
gridfit_public_headers(bench PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/harness/include
  ${CMAKE_INSTALL_INCLUDEDIR})
target_include_directories(gridfit_bench PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gridfit_bench PUBLIC gridfit::hip PRIVATE benchmark::benchmark)
gridfit_export_only_the_api(bench)

add_executable(gridfit-bench)
gridfit_target_hip_sources(gridfit-bench elementwise.cpp reductions.cpp idle.cpp collectives.cpp)
target_link_libraries(gridfit-bench PRIVATE gridfit::bench gridfit::kernels)
# For a GPU its time goes on kernels, not on headers, so its files are best compiled side by side.
if(NOT GRIDFIT_PLATFORM STREQUAL "cpu")
  set_target_properties(gridfit-bench PROPERTIES UNITY_BUILD OFF)
endif()

if(GRIDFIT_BUILD_PEERS AND GRIDFIT_PLATFORM STREQUAL "nvidia")
  target_compile_definitions(gridfit-bench PRIVATE GRIDFIT_PEER_CUB)
elseif(GRIDFIT_BUILD_PEERS AND GRIDFIT_PLATFORM STREQUAL "amd")
  find_package(rocprim CONFIG QUIET PATHS $ENV{ROCM_PATH} /opt/rocm)
  # rocPRIM compiles for gfx950 only from version 4, which came with ROCm 7.
  if(rocprim_FOUND AND NOT (CMAKE_HIP_ARCHITECTURES MATCHES gfx950 AND rocprim_VERSION VERSION_LESS 4))
    target_compile_definitions(gridfit-bench PRIVATE GRIDFIT_PEER_ROCPRIM)
    target_link_libraries(gridfit-bench PRIVATE roc::rocprim)
  else()
    message(STATUS "gridfit-bench leaves out rocPRIM: it is missing, or lacks one of the targets")
  endif()
endif()

# What the library costs on the host, and what the cpu platform costs over a plain loop.
add_executable(gridfit-overheads)
gridfit_target_hip_sources(gridfit-overheads overheads.cpp)
target_link_libraries(gridfit-overheads PRIVATE gridfit::kernels benchmark::benchmark_main)

if(GRIDFIT_INSTALL)
  install(TARGETS gridfit-bench)
  install(DIRECTORY specs DESTINATION ${CMAKE_INSTALL_DATADIR}/gridfit)
endif()
