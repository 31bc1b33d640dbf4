# Races between commands and with the host, and memory that the host shares, under `weft check`.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-test-races ${sources})
target_link_libraries(weft-test-races PRIVATE weft_test_support weft_artifact)
target_compile_options(weft-test-races PRIVATE -O0)
target_precompile_headers(weft-test-races PRIVATE <gtest/gtest.h> <random> <thread>)
add_test(NAME races COMMAND weft-test-races)
