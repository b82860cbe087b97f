gridfit_add_public_library(hip device.cpp launch.cpp learned_count.cpp)
target_compile_definitions(gridfit_hip PUBLIC GRIDFIT_HIP=1)
target_link_libraries(gridfit_hip PUBLIC gridfit::core gridfit::platform)
