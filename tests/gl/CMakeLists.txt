find_package(OpenGL REQUIRED COMPONENTS EGL GLX OpenGL)
find_package(X11 REQUIRED)

add_executable(weft-test-gl sharing_test.cpp gl_contexts.cpp)
target_link_libraries(weft-test-gl PRIVATE
  weft_test_support OpenGL::EGL OpenGL::GLX OpenGL::OpenGL X11::X11)
target_compile_options(weft-test-gl PRIVATE -O0)

# With the CPU's memory or a real card's, and with a discrete device's.
add_test(NAME gl.egl COMMAND weft-test-gl)
add_test(NAME gl.glx COMMAND xvfb-run --auto-servernum $<TARGET_FILE:weft-test-gl>)
set_tests_properties(gl.egl PROPERTIES ENVIRONMENT "DISPLAY=")
set_tests_properties(gl.glx PROPERTIES ENVIRONMENT "WEFT_DEVICES=cpu,discrete:1;WEFT_TEST_DEVICE=cpu")

# On a card that OpenGL draws on. The mock driver runs no kernels.
add_dependencies(weft-test-gl weft_mock_cuda weft_mock_nvml)
add_test(NAME gl.card COMMAND weft-test-gl --gtest_filter=-*Kernel*)
set_tests_properties(gl.card PROPERTIES ENVIRONMENT
  "WEFT_DEVICES=cpu,gpu;WEFT_TEST_DEVICE=gpu;DISPLAY=;LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/nvidia/mock")
