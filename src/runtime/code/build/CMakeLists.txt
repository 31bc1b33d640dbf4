file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_build STATIC ${sources})
target_link_libraries(weft_build PUBLIC weft_artifact)
