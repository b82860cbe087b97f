# These run the programs as a user would, on the cpu platform.
add_executable(troubled-bench)
gridfit_target_hip_sources(troubled-bench troubled_bench.cpp)
target_link_libraries(troubled-bench PRIVATE gridfit::bench)
target_compile_options(troubled-bench PRIVATE -O0)

file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.test.js)
foreach(file ${files})
  cmake_path(GET file STEM name)
  node_test(cli.${name} ${name})
endforeach()
