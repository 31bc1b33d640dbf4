find_package(OpenGL REQUIRED COMPONENTS OpenGL)

# Stand-ins for NVIDIA's two libraries.
set(mock_directory "${CMAKE_CURRENT_BINARY_DIR}/mock")
file(GLOB simulator CONFIGURE_DEPENDS mock/ptx/*.cpp)
add_library(weft_mock_cuda SHARED mock/cuda.cpp mock/cuda_gl.cpp mock/cuda_graphs.cpp ${simulator})
add_library(weft_mock_nvml SHARED mock/nvml.cpp)
target_link_libraries(weft_mock_cuda PRIVATE weft_cuda OpenGL::OpenGL)
set_target_properties(weft_mock_cuda PROPERTIES OUTPUT_NAME cuda)
set_target_properties(weft_mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml)
set_target_properties(weft_mock_cuda weft_mock_nvml PROPERTIES
                      SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${mock_directory}")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-test-nvidia ${sources})
target_link_libraries(weft-test-nvidia PRIVATE weft_test_support weft_cuda weft_build)
target_compile_options(weft-test-nvidia PRIVATE -O0)
set_target_properties(weft-test-nvidia PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(weft-test-nvidia weft_mock_cuda weft_mock_nvml)
add_test(NAME nvidia COMMAND weft-test-nvidia)

add_test(NAME nvidia/ptxas
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/assemble.sh" $<TARGET_FILE_DIR:weft>/../bin/weft)
set_tests_properties(nvidia/ptxas PROPERTIES SKIP_RETURN_CODE 77
                     ENVIRONMENT "WEFT_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache")
