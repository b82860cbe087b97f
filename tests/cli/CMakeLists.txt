# These run the programs as a user would, on the cpu platform.
add_executable(troubled-bench)
gridfit_target_hip_sources(troubled-bench troubled_bench.cpp)
target_link_libraries(troubled-bench PRIVATE gridfit::bench)

foreach(name application audit children collectives destinations docs gate inspect log report sweep tune usage)
  add_test(NAME cli.${name} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/${name}.test.js)
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT GRIDFIT_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()
