file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(weft_artifact STATIC ${sources})
target_link_libraries(weft_artifact PUBLIC weft_support PRIVATE cereal::cereal)
