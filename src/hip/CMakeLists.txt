gridfit_add_public_library(hip
  count_pool.cpp device.cpp dropped_work.cpp launch.cpp launch_timer.cpp learned_count.cpp steering.cpp watcher.cpp)
gridfit_export_only_the_api(hip)
target_compile_definitions(gridfit_hip PUBLIC GRIDFIT_HIP=1)
target_link_libraries(gridfit_hip PUBLIC gridfit::core gridfit::platform)
