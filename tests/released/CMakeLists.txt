# The examples as they were released. Never edit them: they must go on compiling and running.
enable_language(C)

# `expected` is a regular expression for what the program prints, given any further arguments.
function(released_example name expected)
  add_executable(released-${name})
  if(name STREQUAL "plan")
    target_sources(released-plan PRIVATE 0.1/plan.c)
  else()
    gridfit_target_hip_sources(released-${name} 0.1/${name}.cpp)
  endif()
  target_link_libraries(released-${name} PRIVATE gridfit::kernels)
  target_compile_options(released-${name} PRIVATE -O0)
  add_test(NAME released.${name} COMMAND released-${name} ${ARGN})
  set_tests_properties(released.${name} PROPERTIES ENVIRONMENT GRIDFIT_CPU_DEVICES=gfx942:4
    PASS_REGULAR_EXPRESSION ${expected} FAIL_REGULAR_EXPRESSION "WRONG|warning|ERROR")
endfunction()

released_example(adopting "^98 blocks.*\n160 blocks")
released_example(bench "scale/.*policy:8" "--benchmark_filter=size:1024/.*policy:8")
released_example(bfs "depths match" learned)
released_example(dot "^34\n$")
released_example(particles "particles match")
released_example(plan "^672 blocks of 256 threads")
released_example(scale "right")
target_link_libraries(released-bench PRIVATE gridfit::bench)

add_executable(released-c-header structs_of_0_1.c)
target_include_directories(released-c-header BEFORE PRIVATE 0.1/c-header)
target_link_libraries(released-c-header PRIVATE gridfit::core)
add_test(NAME released.c-header COMMAND released-c-header)
