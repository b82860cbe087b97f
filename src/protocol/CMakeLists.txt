# What the driver and every benchmark program agree on. Both embed it, so it is never installed.

add_library(gridfit_protocol OBJECT cases.cpp launch_facts.cpp messages.cpp records.cpp
  row_names.cpp)
set_target_properties(gridfit_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(gridfit_protocol PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(gridfit_protocol PUBLIC gridfit::core PRIVATE nlohmann_json::nlohmann_json)
# nlohmann/json takes far longer to optimise than these few messages take to send.
target_compile_options(gridfit_protocol PRIVATE $<$<CONFIG:Release>:-O1>)
