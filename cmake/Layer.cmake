# The header-only C++ layer, weft::weft, which needs only OpenCL's headers and loader.
find_package(OpenCL REQUIRED)
find_package(Threads REQUIRED)

add_library(weft_layer INTERFACE)
add_library(weft::weft ALIAS weft_layer)
set_target_properties(weft_layer PROPERTIES EXPORT_NAME weft)
target_compile_features(weft_layer INTERFACE cxx_std_20)
target_include_directories(weft_layer INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include>)
target_link_libraries(weft_layer INTERFACE OpenCL::OpenCL Threads::Threads)

if(PROJECT_IS_TOP_LEVEL)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY AnyNewerVersion
                                   ARCH_INDEPENDENT)
  configure_file(packaging/weft.pc.in weft.pc @ONLY)
  install(DIRECTORY include/weft DESTINATION include)
  install(TARGETS weft_layer EXPORT weft-targets)
  install(EXPORT weft-targets NAMESPACE weft:: DESTINATION share/cmake/weft)
  install(FILES packaging/weft-config.cmake "${PROJECT_BINARY_DIR}/weft-config-version.cmake"
          DESTINATION share/cmake/weft)
  install(FILES "${PROJECT_BINARY_DIR}/weft.pc" DESTINATION share/pkgconfig)
endif()
