gridfit_add_public_library(core
  architecture.cpp c_api.cpp device.cpp launch.cpp launch_log.cpp names.cpp occupancy.cpp plan.cpp
  policy.cpp predictor.cpp products.cpp profile.cpp profile_json.cpp settings.cpp site.cpp)
gridfit_public_headers(core PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_INSTALL_INCLUDEDIR})
target_compile_features(gridfit_core PUBLIC cxx_std_17)
target_link_libraries(gridfit_core PRIVATE Threads::Threads)

if(GRIDFIT_WITH_PROFILES)
  find_package(nlohmann_json 3.9 REQUIRED)
  target_compile_definitions(gridfit_core PRIVATE GRIDFIT_WITH_PROFILES)
  target_link_libraries(gridfit_core PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
endif()
