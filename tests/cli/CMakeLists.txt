# These run the programs as a user would, on the cpu platform.
add_executable(troubled-bench)
gridfit_target_hip_sources(troubled-bench troubled_bench.cpp)
target_link_libraries(troubled-bench PRIVATE gridfit::bench)
target_compile_options(troubled-bench PRIVATE -O0)

foreach(name application audit audit-advice children collectives destinations devices docs gate
    gate-application gate-formats gate-noise idle-cost inspect kernels log report saving sweep tune
    usage)
  node_test(cli.${name} ${name})
endforeach()
