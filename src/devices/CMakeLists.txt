file(GLOB sources CONFIGURE_DEPENDS *.cpp check/*.cpp check/screen/*.cpp cpu/*.cpp)
add_library(weft_devices STATIC ${sources})
target_link_libraries(weft_devices PUBLIC weft_artifact)

add_subdirectory(cuda)
target_link_libraries(weft_devices PRIVATE weft_cuda)
