# The host side of gridfit::hip through a real HIP runtime, with no GPU, for .ci/run rocm7.
add_executable(hip-answers)
gridfit_target_hip_sources(hip-answers answers.cpp)

if(GRIDFIT_PLATFORM STREQUAL "amd")
  add_library(modelled-device SHARED model.cpp)
  target_link_libraries(modelled-device PRIVATE hip::host ${CMAKE_DL_LIBS})
  target_compile_features(modelled-device PRIVATE cxx_std_17)

  hip_tests(real-runtime-tests host_test.cpp)
  target_link_libraries(real-runtime-tests PRIVATE modelled-device)
endif()
