# These run the programs as a user would, on the cpu platform.
add_executable(troubled-bench)
gridfit_target_hip_sources(troubled-bench troubled_bench.cpp)
target_link_libraries(troubled-bench PRIVATE gridfit::bench)

file(GLOB scripts CONFIGURE_DEPENDS *.test.js)
foreach(script ${scripts})
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli.${name} COMMAND node ${script})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT GRIDFIT_BIN=${PROJECT_BINARY_DIR}/bin)
endforeach()
