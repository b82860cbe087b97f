include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/gridfit)
configure_package_config_file(cmake/gridfit-config.cmake.in gridfit-config.cmake
  INSTALL_DESTINATION ${package_directory})
write_basic_package_version_file(gridfit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT gridfit-targets NAMESPACE gridfit:: DESTINATION ${package_directory})
install(FILES ${PROJECT_BINARY_DIR}/gridfit-config.cmake
              ${PROJECT_BINARY_DIR}/gridfit-config-version.cmake
              cmake/gridfit-platform.cmake
        DESTINATION ${package_directory})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The gridfit maintainers")
  set(CPACK_PACKAGE_FILE_NAME gridfit-${PROJECT_VERSION}-${GRIDFIT_PLATFORM}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What building against the package takes; the programs run without it.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libbenchmark-dev)
  if(GRIDFIT_PLATFORM STREQUAL "cpu")
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libboost-context-dev")
  endif()
  include(CPack)
endif()
