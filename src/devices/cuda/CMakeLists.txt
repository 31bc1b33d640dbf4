file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_cuda STATIC ${sources})
target_link_libraries(weft_cuda PUBLIC weft_artifact)
